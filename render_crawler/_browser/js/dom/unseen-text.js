// Finds the text that is in the page but is not what a visitor came to read: hidden widgets, banners and overlays.

const { isConsentBanner } = require("dom/consent-banners");
const { MAIN } = require("dom/content");
const { removedWidgets } = require("dom/removed-widgets");
const {
  ELEMENT_NODE,
  Set,
  TEXT_NODE,
  boxOf,
  matches,
  nodeTypeOf,
  realGetComputedStyle,
  selectAll,
} = require("natives");
const { state } = require("state");

/** Python leaves these out by their tags. */
const NEVER_MAIN_TEXT = new Set(["script", "style", "noscript", "template", "svg"]);
/** No widget hides in these, and they hold most of a page's elements. */
const RUNNING_TEXT = new Set(["p", "pre", "a", "code", "tr", "h1", "h2", "h3", "h4", "h5", "h6"]);
const UNLESS_INVISIBLE = { visibilityProperty: true };
const MAX_LINES = 20000;

/** @returns {string[]} A line for each text node. */
function unseenText() {
  /** @type {string[]} */
  const lines = [];
  const landmarks = [...selectAll(document, MAIN), ...[...selectAll(document, "h1")].slice(0, 1)];
  const pending = document.body ? childrenOf(document.body) : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const element = /** @type {Element} */ (node);
    if (nodeTypeOf(node) !== ELEMENT_NODE || NEVER_MAIN_TEXT.has(element.localName)) {
      continue;
    }
    if (isHiddenOrOverlay(element) && !landmarks.some((landmark) => element.contains(landmark))) {
      addLines(element, lines);
    } else if (!RUNNING_TEXT.has(element.localName)) {
      childrenOf(element).forEach((child) => pending.push(child));
    }
  }
  for (const element of removedWidgets()) {
    addLines(element, lines);
  }
  return lines;
}

/**
 * With those in its shadow root.
 * @param {Node} node
 */
function childrenOf(node) {
  const shadowRoot = state.dom.shadowRoots.get(/** @type {Element} */ (node));
  return [...node.childNodes, ...(shadowRoot?.childNodes ?? [])];
}

/** @param {Element} element */
function isHiddenOrOverlay(element) {
  // Unlike its size or its offset parent, an element's style can be had without laying the page out.
  const style = realGetComputedStyle(element);
  if (!element.checkVisibility(UNLESS_INVISIBLE) && (style.display === "none" || style.visibility === "hidden")) {
    return !matches(element, "[role=tabpanel]");
  }
  return style.position === "fixed" && (isConsentBanner(element) || !fillsTheWindow(element));
}

/**
 * Some apps are laid out in one fixed element.
 * @param {Element} element
 */
function fillsTheWindow(element) {
  const { width, height } = boxOf(element);
  return width * height > (innerWidth * innerHeight) / 2;
}

/**
 * @param {Element} root
 * @param {string[]} lines
 */
function addLines(root, lines) {
  /** @type {Node[]} */
  const pending = [root];
  for (let node = pending.pop(); node && lines.length < MAX_LINES; node = pending.pop()) {
    if (nodeTypeOf(node) === ELEMENT_NODE && !NEVER_MAIN_TEXT.has(/** @type {Element} */ (node).localName)) {
      childrenOf(node).forEach((child) => pending.push(child));
    } else if (beginsLine(node)) {
      const line = /** @type {Text} */ (node).wholeText.trim();
      if (line) {
        lines.push(line.toWellFormed());
      }
    }
  }
}

/**
 * Text nodes that stand side by side become one in the page's HTML.
 * @param {Node} node
 */
function beginsLine(node) {
  return nodeTypeOf(node) === TEXT_NODE && !(node.previousSibling && nodeTypeOf(node.previousSibling) === TEXT_NODE);
}

module.exports = { fillsTheWindow, unseenText };
