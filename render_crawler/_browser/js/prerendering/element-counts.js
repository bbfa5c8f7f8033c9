// Counts what has no text of its own, so that two loads of a page can be compared in that too.

const { forEachElement } = require("dom/walk");
const { getAttribute, matches } = require("natives");
const { state } = require("state");

const COUNTED = "a[href], button, canvas, iframe, img, input, select, svg, textarea, video";

function countElements() {
  /** @type {Record<string, number>} */
  const elementCounts = {};
  const pageListeners = [window, document].filter(reactsToClicks);
  let clickTargets = pageListeners.length + (state.listeners.followsHistory ? 1 : 0);
  forEachElement((element) => {
    const kind = element.ownerDocument === document ? kindOf(element) : null;
    if (kind) {
      elementCounts[kind] = (elementCounts[kind] ?? 0) + 1;
    }
    if (reactsToClicks(element)) {
      clickTargets++;
    }
  });
  return { elementCounts, clickTargets };
}

/**
 * As a tag that a person can look for. Null if it is not counted.
 * @param {Element} element
 */
function kindOf(element) {
  if (matches(element, "meta[name], meta[property]")) {
    return `<meta ${getAttribute(element, "name") ?? getAttribute(element, "property")}>`.toWellFormed();
  }
  if (matches(element, "link:is([rel=canonical i], [hreflang])")) {
    return element.hasAttribute("hreflang") ? "<link hreflang>" : "<link canonical>";
  }
  if (matches(element, 'script[type="application/ld+json" i]')) {
    return "JSON-LD";
  }
  return matches(element, `head > title, ${COUNTED}`) ? `<${element.localName}>` : null;
}

/** @param {EventTarget & { onclick?: unknown }} target */
function reactsToClicks(target) {
  return state.listeners.click.has(target) || typeof target.onclick === "function";
}

module.exports = { countElements };
