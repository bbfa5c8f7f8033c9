// Says in a few words how an element shows. _extract/content/marks.py has what each word means.

const { isAside } = require("content/asides");
const { isBlock, isInline, isSpaced } = require("content/flow");
const { Set, realGetComputedStyle, selectAll } = require("natives");

const Mark = /** @type {const} */ ({
  HIDDEN: "hidden",
  BLANK: "blank",
  ASIDE: "aside",
  BLOCK: "block",
  INLINE: "inline",
  SPACED: "spaced",
  KEEPS_LINES: "keeps_lines",
  MONOSPACE: "monospace",
  RAISED: "raised",
  LOWERED: "lowered",
  STRUCK: "struck",
  CLICKABLE: "clickable",
  UNSELECTABLE: "unselectable",
});

const NEVER_SHOWN = new Set(["head", "script", "style", "template", "link", "meta", "source", "br"]);
const MONOSPACE_FONT = /mono(?!type)|courier|consol|menlo/i;
/** Of the font's size. A smaller shift only aligns a badge. */
const LEAST_SHIFT = 0.3;
const UNLESS_INVISIBLE = { visibilityProperty: true };

/**
 * @typedef {object} Place What an element's ancestors mean for it.
 * @property {CSSStyleDeclaration | null} parentStyle
 * @property {boolean} isInvisible True below an element that has its mark for `visibility`, which is inherited.
 * @property {boolean} isInCode
 */

/**
 * @param {Element | null} parent
 * @returns {Place}
 */
function placeInside(parent) {
  return { parentStyle: parent && realGetComputedStyle(parent), isInvisible: false, isInCode: false };
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {Place} place
 * @returns {{ marks: string[], inside: Place }} With the place of its children.
 */
function marksOf(element, tag, place) {
  if (NEVER_SHOWN.has(tag)) {
    return { marks: [], inside: place };
  }
  const style = realGetComputedStyle(element);
  const { display } = style;
  const isInvisible = !place.isInvisible && ["hidden", "collapse"].includes(style.visibility);
  // A cell keeps its column.
  const turnsInvisible = isInvisible && tag !== "td" && tag !== "th" && !hasVisiblePart(element);
  /** @type {string[]} */
  const marks = [];
  // One that is merely transparent does not count, since most of those fade in when they are scrolled to.
  if (display === "none" || turnsInvisible) {
    marks.push(Mark.HIDDEN);
  } else if (isInvisible || style.fontSize === "0px") {
    marks.push(Mark.BLANK);
  }
  if (isAside(element, tag, style)) {
    marks.push(Mark.ASIDE);
  }
  if (isBlock(tag, style, place.parentStyle)) {
    marks.push(Mark.BLOCK);
  } else if (isInline(tag, style)) {
    marks.push(Mark.INLINE);
  } else if (isSpaced(element, tag, style, place.isInCode)) {
    marks.push(Mark.SPACED);
  }
  if (style.userSelect === "none" && place.parentStyle?.userSelect !== "none") {
    marks.push(Mark.UNSELECTABLE);
  }
  if (!place.isInCode) {
    marks.push(...marksOfText(tag, style, place.parentStyle));
  }
  const inside = {
    // An element without a box leaves it to its parent to arrange its children.
    parentStyle: display === "contents" ? place.parentStyle : style,
    isInvisible: place.isInvisible || turnsInvisible,
    isInCode: place.isInCode || tag === "pre",
  };
  return { marks, inside };
}

/** @param {Element} element */
function hasVisiblePart(element) {
  return [...selectAll(element, "*")].some((inner) => inner.checkVisibility(UNLESS_INVISIBLE));
}

/**
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @param {CSSStyleDeclaration | null} parentStyle
 */
function marksOfText(tag, style, parentStyle) {
  const marks = [];
  if (/^(pre|break-spaces)/.test(style.whiteSpace)) {
    marks.push(Mark.KEEPS_LINES);
  }
  if (MONOSPACE_FONT.test(style.fontFamily)) {
    marks.push(Mark.MONOSPACE);
  }
  const shift = shiftOf(style);
  if (shift && parseFloat(style.fontSize) < parseFloat(parentStyle?.fontSize ?? "")) {
    marks.push(shift);
  }
  if (style.textDecorationLine.includes("line-through")) {
    marks.push(Mark.STRUCK);
  }
  if (tag !== "a" && style.cursor === "pointer" && parentStyle?.cursor !== "pointer") {
    marks.push(Mark.CLICKABLE);
  }
  return marks;
}

/**
 * Up or down from the line.
 * @param {CSSStyleDeclaration} style
 */
function shiftOf(style) {
  const { verticalAlign } = style;
  const isMovedUp = style.position === "relative" && style.display === "inline" && parseFloat(style.top) < 0;
  if (verticalAlign === "super" || (isMovedUp && -parseFloat(style.top) >= LEAST_SHIFT * parseFloat(style.fontSize))) {
    return Mark.RAISED;
  }
  return verticalAlign === "sub" ? Mark.LOWERED : null;
}

module.exports = { Mark, marksOf, placeInside };
