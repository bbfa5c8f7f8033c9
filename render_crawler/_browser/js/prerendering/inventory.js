// Lists what a page has and does besides its text, so that two loads of it can be compared in that too.

const { isTag } = require("dom/elements");
const { forEachElement } = require("dom/walk");
const { Set, getAttribute, getProperty, matches, textOf } = require("natives");
const { watchMethod } = require("patching");
const { state } = require("state");

/** The events by which a visitor works a page. */
const INPUT_TYPES = `click pointerdown mousedown touchstart mouseenter mouseover keydown keyup input change submit
  popstate`.split(/\s+/);
const NEVER_SHOWN = "head, head *, script, style, link, noscript, template";
const STYLE_START_LENGTH = 200;

function watchListenedTypes() {
  const { listenedTypes } = state.prerendering;
  watchMethod(EventTarget.prototype, "addEventListener", (target, [type]) => {
    // There is none when it is called as a global function.
    const listener = target ?? window;
    listenedTypes.set(listener, (listenedTypes.get(listener) ?? new Set()).add(type));
  });
}

function takeInventory() {
  /** @type {Element[]} */
  const elements = [];
  forEachElement((element) => {
    if (element.ownerDocument === document) {
      elements.push(element);
    }
  });
  const scripts = elements.filter((element) => isTag(element, "script"));
  return {
    tagCounts: counted(elements.map(searchTagOf)),
    elementCounts: counted(elements.map((element) => (matches(element, NEVER_SHOWN) ? null : element.localName))),
    styleCounts: counted(elements.map(styleSheetOf)),
    listenerCounts: counted([window, document, ...elements].flatMap(typesHeardBy)),
    styleSheetUrls: elements.filter(isLinkedSheetInUse).map((link) => /** @type {HTMLLinkElement} */ (link).href),
    scriptUrls: scripts.map((script) => script.src).filter((url) => url.startsWith("http")),
  };
}

/** @param {(string | null)[]} names */
function counted(names) {
  // An element or a tag may be called "constructor".
  const counts = /** @type {Record<string, number>} */ (/** @type {unknown} */ ({ __proto__: null }));
  for (const name of names.filter((each) => each !== null).map((each) => each.toWellFormed())) {
    counts[name] = (counts[name] ?? 0) + 1;
  }
  return counts;
}

/**
 * As a person would look for it. Null unless it speaks to search engines.
 * @param {Element} element
 */
function searchTagOf(element) {
  if (matches(element, "meta[name], meta[property]")) {
    return `<meta ${getAttribute(element, "name") ?? getAttribute(element, "property")}>`;
  }
  if (matches(element, "link:is([rel=canonical i], [hreflang])")) {
    return element.hasAttribute("hreflang") ? "<link hreflang>" : "<link canonical>";
  }
  if (matches(element, 'script[type="application/ld+json" i]')) {
    return "JSON-LD";
  }
  return matches(element, "head > title") ? "<title>" : null;
}

/**
 * Null for a sheet that is filled rule by rule, since such rules are for class names that no other page has.
 * @param {Element} element
 */
function styleSheetOf(element) {
  if (!matches(element, ":root :is(style, link[rel~=stylesheet i])")) {
    return null;
  }
  const { sheet } = /** @type {HTMLStyleElement} */ (element);
  const isFilledByRules = sheet !== null && state.prerendering.editedSheets.has(sheet);
  const start = isTag(element, "link") ? element.href : textOf(element)?.slice(0, STYLE_START_LENGTH);
  return (!isFilledByRules && start) || null;
}

/** @param {Element} element */
function isLinkedSheetInUse(element) {
  return matches(element, ":root link[rel~=stylesheet i][href]:not([href^='blob:'], [disabled], [media=print i])");
}

/** @param {EventTarget} target */
function typesHeardBy(target) {
  const added = state.prerendering.listenedTypes.get(target);
  return INPUT_TYPES.filter((type) => added?.has(type) || typeof getProperty(target, `on${type}`) === "function");
}

module.exports = { takeInventory, watchListenedTypes };
