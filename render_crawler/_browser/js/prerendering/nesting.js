// Scripts can nest elements as HTML cannot. A parser would close the outer one early, and the end tags that are then
// left over would close the boxes around it.

const { matches, realGetComputedStyle } = require("natives");

const HEADINGS = "h1, h2, h3, h4, h5, h6";
/** A parser ends a paragraph at each of these. */
const BLOCKS = `${HEADINGS}, address, article, aside, blockquote, center, dd, details, dialog, div, dl, dt, fieldset,
  figcaption, figure, footer, form, header, hgroup, hr, li, main, menu, nav, ol, p, pre, search, section, summary,
  table, ul`;
const KEPT_IN_PARAGRAPH = ":scope :is(button, object, svg) *";

/**
 * Such a paragraph is written as a `<div>`.
 * @param {Element} element
 */
function isParagraphWithBlocks(element) {
  return element.localName === "p" && element.querySelector(`:is(${BLOCKS}):not(${KEPT_IN_PARAGRAPH})`) !== null;
}

/**
 * What a `<div>` lacks to stand in for it.
 * @param {Element} paragraph
 */
function styleOfParagraph(paragraph) {
  const { marginTop, marginBottom } = realGetComputedStyle(paragraph);
  return `margin-top: ${marginTop}; margin-bottom: ${marginBottom}`;
}

/**
 * A parser looks for the outer element no further than the nearest `<applet>`. Of the elements with that effect, only
 * this obsolete one can be left without a box of its own.
 * @param {Element} element
 * @param {string} html Of the element.
 */
function keptInsideParent(element, html) {
  return endsOuterElement(element) ? `<applet style="display: contents">${html}</applet>` : html;
}

/** @param {Element} element */
function endsOuterElement(element) {
  const { localName, parentElement } = element;
  switch (localName) {
    case "a":
    case "button":
      return parentElement !== null && parentElement.closest(`${localName}:not(svg *)`) !== null;
    case "li":
      return parentElement?.closest("li, ul, ol, menu")?.localName === "li";
    default:
      return parentElement !== null && matches(element, HEADINGS) && matches(parentElement, HEADINGS);
  }
}

module.exports = { isParagraphWithBlocks, keptInsideParent, styleOfParagraph };
