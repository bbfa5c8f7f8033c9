// A copy keeps the content that scrolling has brought, and otherwise shows the page as a visitor first finds it.

const config = require("config");
const { forEachElement } = require("dom/walk");
const { Map, MutationObserver, boxOf, getAttribute, matches, realGetComputedStyle } = require("natives");
const { nextRealFrame } = require("rendering/frames");
const { announceScroll } = require("scrolling/containers");
const { renewTimerBudget, state } = require("state");
const { ScrollingTraces } = require("state/prerendering");
const { nextTurn } = require("waiting/event-loop");
const { noteStir } = require("waiting/pending");

/** The attributes that hold the state of an element, unlike those that say what it shows or where it leads. */
const STATE_ATTRIBUTE = /^(class|style|hidden|data-.*|aria-.*)$/;
const LAZILY_LOADED = "img, picture, source, video, iframe";
const OUT_OF_FLOW = ["fixed", "absolute"];
const IN_VIEW_STYLE = "opacity: 1; visibility: inherit; transform: none";

function beginTracing() {
  const traces = new ScrollingTraces();
  state.prerendering.sinceScrolling = traces;
  const observer = new MutationObserver((records) => records.forEach((record) => noteChange(record, traces)));
  for (const root of state.rendering.roots) {
    observer.observe(root, { childList: true, subtree: true, attributes: true, attributeOldValue: true });
  }
}

/**
 * @param {MutationRecord} record
 * @param {ScrollingTraces} traces
 */
function noteChange({ attributeName, oldValue, target, addedNodes }, traces) {
  if (attributeName === null) {
    addedNodes.forEach((node) => traces.addedNodes.add(node));
    for (let node = /** @type {Node | null} */ (target); node; node = node.parentNode) {
      traces.refilledNodes.add(node);
    }
  } else if (STATE_ATTRIBUTE.test(attributeName)) {
    const element = /** @type {Element} */ (target);
    const oldValues = traces.oldAttributes.get(element) ?? new Map();
    traces.oldAttributes.set(element, oldValues);
    if (!oldValues.has(attributeName)) {
      oldValues.set(attributeName, oldValue);
    }
  }
}

/** @returns {Promise<boolean>} Whether the page must settle. */
async function returnToTop() {
  if (!state.view.scrolling.hasScrolled) {
    return false;
  }
  state.prerendering.hasReturnedToTop = true;
  renewTimerBudget();
  forEachElement((element) => {
    if (element.scrollTop !== 0 || element.scrollLeft !== 0) {
      element.scrollTo({ top: 0, left: 0, behavior: "instant" });
      if (!config.plain) {
        announceScroll(element);
      }
    }
  });
  noteStir();
  await (config.plain || state.rendering.intersectionTargets.size > 0 ? nextRealFrame() : nextTurn());
  return true;
}

/**
 * True for what scrolling has laid over the page, such as a button that leads back to the top.
 * @param {Element} element
 */
function cameUpWithScrolling(element) {
  const wasAdded = state.prerendering.sinceScrolling?.addedNodes.has(element) ?? false;
  const isFixed = wasAdded && realGetComputedStyle(element).position === "fixed";
  return isFixed && !matches(element, ":has(main, h1, nav)");
}

/**
 * The attributes that the copy must have in place of the element's own. Null stands for none.
 * @param {Element} element
 * @returns {Map<string, string | null> | undefined}
 */
function attributesWithoutScrolling(element) {
  const traces = state.prerendering.sinceScrolling;
  const oldValues = traces?.oldAttributes.get(element);
  if (!traces || !oldValues || isInside(element, traces.addedNodes)) {
    return undefined;
  }
  const { position, opacity, visibility } = realGetComputedStyle(element);
  if (matches(element, "html, body") || position === "fixed" || position === "sticky") {
    return oldValues;
  }
  if (boxOf(element).top < window.innerHeight) {
    const isContent = traces.refilledNodes.has(element) || matches(element, LAZILY_LOADED);
    return isContent || hasFadedIn(element, oldValues) ? undefined : oldValues;
  }
  // It fades in and out with scrolling. Without scripts it would stay out.
  if ((opacity === "0" || visibility === "hidden") && !OUT_OF_FLOW.includes(position)) {
    const style = getAttribute(element, "style");
    return new Map([["style", style ? `${style}; ${IN_VIEW_STYLE}` : IN_VIEW_STYLE]]);
  }
  return undefined;
}

/**
 * An element at the lower edge of the screen may have waited to be in full view.
 * @param {Element} element
 * @param {Map<string, string | null>} oldValues
 */
function hasFadedIn(element, oldValues) {
  const reachesBelowScreen = boxOf(element).bottom > window.innerHeight;
  return reachesBelowScreen || /opacity: 0\b(?!\.)/.test(oldValues.get("style") ?? "");
}

/**
 * @param {Node | null} node
 * @param {WeakSet<Node>} nodes
 * @returns {boolean} Also true for one of the nodes itself.
 */
function isInside(node, nodes) {
  return node !== null && (nodes.has(node) || isInside(node.parentNode, nodes));
}

module.exports = { attributesWithoutScrolling, beginTracing, cameUpWithScrolling, returnToTop };
