// The calls with which Python tries whether a fragment such as "#Alpha" is a route. Nothing is clicked.

const { cancelAllTimers } = require("clock/timer");
const config = require("config");
const { Places } = require("dom/link-targets");
const { currentLinks, labelOf, linkRows } = require("dom/links");
const { echoHashes, isLaidOutFixed, mainViewHash } = require("fragments/main-view");
const { Map, dispatch, getAttribute, selectAll, textOf } = require("natives");
const { endLoading, readPage } = require("page");
const { Phase, renewTimerBudget, state } = require("state");
const { withoutFragment } = require("urls");
const { settle } = require("waiting/readiness");

/** @import { Timer } from "clock/timer" */

const READS_FRAGMENT = /\.hash\b/;

/** @type {Timer[]} The intervals by which a router watches the fragment. They are stopped, and run once per trial. */
const routerPolls = [];

/**
 * Leaves out those that name an element. A fragment that no link here has comes without words.
 * @param {string[]} fragments
 */
function describeFragments(fragments) {
  const { looseFragments } = state.view.clicking;
  const places = new Places();
  // In plain mode each load of a page with an interval takes seconds, which is too much for a mere guess.
  const isSlowToLoad = config.plain && intervals().length > 0;
  const mayReadFragment = !isSlowToLoad && [...selectAll(document, "script")].some(scriptMayReadFragment);
  return fragments
    .filter((fragment) => !places.has(fragment, looseFragments.get(fragment)?.element))
    .map((fragment) => {
      const { element, via = null } = looseFragments.get(fragment) ?? {};
      const mayWorkOnLoad = mayReadFragment || !element || takesClicks(element);
      return { fragment, via, text: element ? labelOf(element) : "", mayWorkOnLoad };
    });
}

/**
 * No read of `location.hash` can be watched, and the source of a script file is not at hand.
 * @param {Element} script
 */
function scriptMayReadFragment(script) {
  return getAttribute(script, "src") !== null || READS_FRAGMENT.test(textOf(script) ?? "");
}

function intervals() {
  return [...state.clock.timers].filter((timer) => timer.repeats);
}

/** @param {Element} link */
function takesClicks(link) {
  for (let node = /** @type {Node | null} */ (link); node; node = node.parentNode) {
    if (state.listeners.click.has(node) || /** @type {HTMLElement} */ (node).onclick) {
      return true;
    }
  }
  return false;
}

/** Stops the page's clocks and slide shows, whose changes would be taken for those of a route. */
function beginTrials() {
  const { view } = state;
  endLoading();
  routerPolls.push(...intervals().filter((timer) => READS_FRAGMENT.test(timer.kind)));
  cancelAllTimers();
  view.phase = Phase.CLICKING;
  view.links = new Map();
  view.clicking.followsRoute = true;
  view.clicking.isLaidOutFixed = isLaidOutFixed();
  return shownView();
}

/** @param {string} fragment */
function goToFragment(fragment) {
  state.view.links = new Map();
  renewTimerBudget();
  location.replace(`${withoutFragment(location.href)}#${fragment}`);
  for (const { host, run } of routerPolls) {
    host.win.setTimeout(run);
  }
  return untilHashChangeIsHandled();
}

/** Tells the page of the fragment that it was loaded with, as if a link had just led there. */
function announceFragment() {
  renewTimerBudget();
  const details = { oldURL: withoutFragment(location.href), newURL: location.href };
  dispatch(window, new HashChangeEvent("hashchange", details));
  return settle();
}

/** The event comes in a task of its own, which the page may reach only after it has first seemed quiet. */
async function untilHashChangeIsHandled() {
  await settle();
  return settle();
}

/** @param {string[]} [echoedWords] See `echoHashes`. */
function shownView(echoedWords = []) {
  const { links, clicking } = state.view;
  const ownDocument = withoutFragment(location.href);
  const exits = [...links.keys()].filter((url) => clicking.leftFor.has(url) && withoutFragment(url) !== ownDocument);
  return {
    hash: [mainViewHash(clicking.isLaidOutFixed), ...exits].join(" "),
    urls: [...currentLinks().keys()],
    echoes: echoedWords.length > 0 ? echoHashes(clicking.isLaidOutFixed, echoedWords) : [],
  };
}

/** Reads the page anew, with only the links that it has now and those that it has tried to follow. */
function readShownView() {
  const { view } = state;
  const attempted = [...view.links.values()].filter(({ url }) => view.clicking.leftFor.has(url));
  view.clicking.looseFragments = new Map();
  view.transientLinks = new Map();
  // So that they are links of the page, and not of a click.
  view.phase = Phase.LOADING;
  view.links = currentLinks();
  view.phase = Phase.CLICKING;
  const reading = readPage();
  return { ...reading, links: [...reading.links, ...linkRows(attempted.map((link) => ({ ...link, via: "anchor" })))] };
}

module.exports = { announceFragment, beginTrials, describeFragments, goToFragment, readShownView, shownView };
