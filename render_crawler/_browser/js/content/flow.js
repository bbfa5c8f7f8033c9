// Whether an element's text stands on a line of its own, apart from the text beside it, or runs on with it.

const { Set, realGetComputedStyle, textOf } = require("natives");

/** Python takes these for blocks without a mark. The list need not be complete. */
const BLOCK_TAGS = new Set("html body div p ul ol li dl dt dd section table thead tbody tr td th pre".split(" "));
/** Headings, lists and tables keep their form in Markdown, however they are laid out. */
const MAY_BE_INLINE = new Set(["div", "p", "li", "dt", "dd"]);
/** Their padding is part of their background, and may stand in the middle of a word. */
const HIGHLIGHTS = new Set(["code", "kbd", "mark", "tt", "samp", "sup", "sub"]);
const IN_A_LINE = /^(inline|ruby|math|contents|none|table-cell|$)/;
const NARROWEST_GAP_PIXELS = 2;

/**
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @param {CSSStyleDeclaration | null} parentStyle
 */
function isBlock(tag, style, parentStyle) {
  if (BLOCK_TAGS.has(tag) || IN_A_LINE.test(style.display)) {
    return false;
  }
  // The browser calls all of these blocks, although they stand beside others.
  return style.float === "none" && style.position !== "absolute" && !(parentStyle && makesARow(parentStyle));
}

/** @param {CSSStyleDeclaration} style */
function makesARow(style) {
  if (style.display.endsWith("flex")) {
    return style.flexDirection.startsWith("row");
  }
  return style.display.endsWith("grid") && style.gridTemplateColumns.includes(" ");
}

/**
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 */
function isInline(tag, style) {
  return MAY_BE_INLINE.has(tag) && style.display.startsWith("inline");
}

/**
 * For an element that is no block.
 * @param {Element} element
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @param {boolean} isInCode
 */
function isSpaced(element, tag, style, isInCode) {
  if (BLOCK_TAGS.has(tag) || /^(none|contents|ruby|$)/.test(style.display)) {
    return false;
  }
  if (style.display !== "inline") {
    // An initial has a box of its own, and so has each letter of an animated word.
    return !HIGHLIGHTS.has(tag) && !/^\p{L}$/u.test(textOf(element) ?? "");
  }
  if (isInCode || !touchesText(element)) {
    return false;
  }
  const gaps = [style.marginLeft, style.marginRight];
  if (!HIGHLIGHTS.has(tag)) {
    gaps.push(style.paddingLeft, style.paddingRight);
  }
  return gaps.some((gap) => parseFloat(gap) >= NARROWEST_GAP_PIXELS) || hasDrawnSeparator(element);
}

/** @param {Element} element */
function touchesText(element) {
  const { previousSibling, nextSibling } = element;
  const before = previousSibling ? textOf(previousSibling)?.at(-1) : "";
  const after = nextSibling ? textOf(nextSibling)?.at(0) : "";
  return /[\p{L}\p{N}]/u.test(`${before ?? ""}${after ?? ""}`);
}

/**
 * Such as a colon or a comma that a style sheet adds.
 * @param {Element} element
 */
function hasDrawnSeparator(element) {
  return ["::before", "::after"].some((side) => /^"[^"]/.test(realGetComputedStyle(element, side).content));
}

module.exports = { isBlock, isInline, isSpaced };
