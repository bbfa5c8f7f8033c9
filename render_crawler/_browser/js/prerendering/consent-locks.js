// A consent dialog locks the page behind it. In a copy, nothing would unlock it.

const { Map, getAttribute, matches, realGetComputedStyle } = require("natives");

const SCROLL_LOCK_CLASS = /modal|dialog|popup|overlay|consent|cookie|scroll|lock|overflow/i;
const SCROLL_LOCK_STYLE = /(^|;)\s*(overflow(-[xy])?|padding-right|pointer-events)\s*:[^;]*/g;

/**
 * For a page with a banner: the attributes that let it be scrolled and read again. Null stands for none.
 * @param {Element} element
 * @returns {Map<string, string | null> | undefined}
 */
function attributesWithoutLock(element) {
  if (matches(element, "html, body")) {
    return realGetComputedStyle(element).overflowY === "hidden" ? withoutScrollLock(element) : undefined;
  }
  if (matches(element, "body > :is([inert], [aria-hidden=true]):is(main, :has(main, h1))")) {
    return new Map([
      ["inert", null],
      ["aria-hidden", null],
    ]);
  }
  return undefined;
}

/** @param {Element} element */
function withoutScrollLock(element) {
  const classes = [...element.classList].filter((name) => !SCROLL_LOCK_CLASS.test(name));
  const style = (getAttribute(element, "style") ?? "").replace(SCROLL_LOCK_STYLE, "").replace(/^[;\s]+/, "");
  return new Map([
    ["class", classes.join(" ") || null],
    ["style", style || null],
  ]);
}

module.exports = { attributesWithoutLock };
