// Without scripts nobody can close a consent banner, so a copy has neither the banner nor what it does to the page.

const { isConsentBanner } = require("dom/consent-banners");
const { forEachElement } = require("dom/walk");
const { Map, Set, boxOf, getAttribute, matches, realGetComputedStyle, textOf } = require("natives");

const SCROLL_LOCK_CLASS = /modal|dialog|popup|overlay|consent|cookie|scroll|lock|overflow/i;
const SCROLL_LOCK_STYLE = /(^|;)\s*(overflow(-[xy])?|padding-right|pointer-events)\s*:[^;]*/g;

/** Each banner, and the backdrop beside it. */
function consentElements() {
  /** @type {Set<Element>} */
  const found = new Set();
  forEachElement((element) => {
    if (element.ownerDocument === document && isConsentBanner(element)) {
      found.add(element);
      const neighbours = [element.previousElementSibling, element.nextElementSibling].filter((each) => each !== null);
      neighbours.filter(isBackdrop).forEach((backdrop) => found.add(backdrop));
    }
  });
  return found;
}

/** @param {Element} element */
function isBackdrop(element) {
  const { position, zIndex } = realGetComputedStyle(element);
  const isEmpty = element.firstElementChild === null && textOf(element)?.trim() === "";
  const coversScreen = position === "fixed" && boxOf(element).height >= window.innerHeight;
  return isEmpty && coversScreen && parseInt(zIndex) > 0;
}

/**
 * For a page with a banner: the attributes that let it be scrolled and read again. Null stands for none.
 * @param {Element} element
 * @returns {Map<string, string | null> | undefined}
 */
function attributesWithoutBanner(element) {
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
  const style = getAttribute(element, "style")
    ?.replace(SCROLL_LOCK_STYLE, "")
    .replace(/^[;\s]+/, "");
  return new Map([
    ["class", classes.join(" ") || null],
    ["style", style || null],
  ]);
}

module.exports = { attributesWithoutBanner, consentElements };
