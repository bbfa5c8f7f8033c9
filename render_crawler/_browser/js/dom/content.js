// Judges roughly, and cheaply, how much a page has to read.

const { isFrame } = require("dom/elements");
const { ELEMENT_NODE, TEXT_NODE, matches, nodeTypeOf, realGetComputedStyle, selectAll, textOf } = require("natives");
const { state } = require("state");

const MAIN = "main, [role=main]";
/** What surrounds the content on every page of a site. */
const BOILERPLATE = "header, nav, footer, aside, [role=banner], [role=navigation], [role=contentinfo]";
const NOT_CONTENT = `${BOILERPLATE}, script, style, noscript, template`;
/** These show what no text tells of. */
const MEDIA = "canvas, video, embed, object, iframe";
const NOT_LETTERS = /[^\p{L}]+/gu;

/** The element that holds the page's content. */
function contentRoot() {
  const mains = [...selectAll(document, MAIN)];
  return mains.find((main) => main.checkVisibility()) ?? document.body;
}

/**
 * The length of the text that shows in a part of the page. Counting stops at `enough`, which media count as.
 * @param {Node} node
 * @param {number} enough
 * @returns {number}
 */
function shownTextLength(node, enough) {
  let length = 0;
  for (let child = node.firstChild; child && length < enough; child = child.nextSibling) {
    if (nodeTypeOf(child) === TEXT_NODE) {
      length += textOf(child)?.trim().length ?? 0;
    } else if (nodeTypeOf(child) === ELEMENT_NODE) {
      length += elementTextLength(/** @type {Element} */ (child), enough - length);
    }
  }
  return length;
}

/**
 * @param {Element} element
 * @param {number} enough
 */
function elementTextLength(element, enough) {
  if (matches(element, NOT_CONTENT) || realGetComputedStyle(element).display === "none") {
    return 0;
  }
  if (isFrame(element) && element.contentDocument?.body) {
    return shownTextLength(element.contentDocument.body, enough);
  }
  if (matches(element, MEDIA)) {
    return enough;
  }
  const shadowRoot = state.dom.shadowRoots.get(element) ?? element.shadowRoot;
  return shownTextLength(element, enough) + (shadowRoot ? shownTextLength(shadowRoot, enough) : 0);
}

/** A measure that grows when content arrives. Figures are left out, since clocks and prices keep changing. */
function contentSize() {
  let letters = 0;
  let links = 0;
  for (const root of state.rendering.roots) {
    const text = textOf(/** @type {Partial<Document>} */ (root).body ?? root) ?? "";
    letters += text.replace(NOT_LETTERS, "").length;
    links += selectAll(root, "a[href]").length;
  }
  return { letters, links };
}

module.exports = { BOILERPLATE, MAIN, contentRoot, contentSize, shownTextLength };
