// The steps of a page view: begin, end loading, scroll, read, finish.

const { reportCaughtErrors } = require("caught-errors");
const { markRepeatingTimersEndless } = require("clock/fast-forward");
const { startClock } = require("clock/stopping");
const { cancelAllTimers } = require("clock/timer");
const config = require("config");
const { serializePage } = require("dom/html");
const { changedHrefs, collectLinks, linkRows, looseFragments } = require("dom/links");
const { removeUnloadHandlers } = require("dom/listeners");
const { unseenText } = require("dom/unseen-text");
const { trySet } = require("natives");
const { lacksRouter } = require("routing");
const { scrollUntilPageReacts } = require("scrolling/scroll");
const { reportDoubts } = require("stand-ins/doubts");
const { Phase, state } = require("state");
const { mayHaveWrittenState } = require("storage");
const { reportUnfinished } = require("waiting/late-content");
const { reportWaits } = require("waiting/log");
const { setEndlessKeys } = require("waiting/pending");
const { settle } = require("waiting/readiness");

const shownHtml = config.readsWhatIsShown ? require("content/shown-html") : null;
const scrollingTraces = config.prerenders ? require("prerendering/scrolling-traces") : null;
const svgAnimations = config.prerenders ? require("prerendering/svg-animations") : null;
const leftovers = config.rewrites ? require("rewriting/leftovers") : null;

/**
 * The first call after a document has been opened. Its scripts have been running for a while by then.
 * @param {{ endlessKeys: string[], mayReload: boolean }} known What the crawl has learnt from earlier loads.
 */
function beginPage({ endlessKeys, mayReload }) {
  setEndlessKeys(endlessKeys);
  state.navigation.ignoresReloads = !mayReload;
  if (!mayReload && state.view.redirect?.reload) {
    state.view.redirect = null;
  }
  return settle();
}

/** Takes down what the page has without being scrolled or clicked. Only the first call does anything. */
function endLoading() {
  const { view } = state;
  if (view.phase !== Phase.LOADING) {
    return;
  }
  collectLinks();
  view.url = location.href;
  markRepeatingTimersEndless();
  startClock();
  view.phase = Phase.SCROLLING;
}

/** Null if the page must settle before it is scrolled further. Reads the page if there is nowhere left to scroll. */
async function scrollOrRead() {
  endLoading();
  if (!state.prerendering.hasReturnedToTop) {
    const mustSettle = (await scrollUntilPageReacts()) || (await scrollingTraces?.returnToTop());
    if (mustSettle) {
      return null;
    }
  }
  return (await svgAnimations?.endSvgAnimations()) ? null : readPage();
}

function readPage() {
  endLoading();
  collectLinks();
  const { view, waiting } = state;
  const { html, clickables } = serializePage();
  const vanishedLinks = [...view.transientLinks.values()].filter((link) => !view.links.has(link.url));
  return {
    url: view.url,
    html,
    ...shownHtml?.readWhatIsShown(),
    clickables,
    links: linkRows(view.links.values()),
    transientLinks: linkRows(vanishedLinks),
    looseFragments: looseFragments(),
    unseen: unseenText(),
    changedHrefs: changedHrefs(),
    errors: [...view.errors.keys()],
    errorSources: [...view.errors].filter(([, source]) => source),
    caughtErrors: reportCaughtErrors(),
    dataRequests: view.dataRequests,
    neverAnswered: [...waiting.unansweredKeys],
    answered: [...view.answeredKeys].filter((key) => !waiting.unansweredKeys.has(key)),
    gaveUp: view.gaveUp || state.rendering.isFrameOverdue,
    triedToPost: view.triedToPost,
    // A page that hands a visitor on says "Please wait" for good, in any mode.
    unfinished: view.triedToPost ? null : reportUnfinished(),
    doubts: reportDoubts(),
    wroteState: mayHaveWrittenState(),
    scrolledToTarget: view.scrolling.hasScrolledToTarget,
    rewritable: leftovers?.isRewritable() ?? false,
    lacksRouter: lacksRouter(),
    waits: reportWaits(),
  };
}

/** Leaves nothing running for the tab's next page. */
function finishPage() {
  state.view.phase = Phase.FINISHED;
  cancelAllTimers();
  removeUnloadHandlers();
  trySet(window, "name", "");
}

module.exports = { beginPage, endLoading, finishPage, readPage, scrollOrRead };
