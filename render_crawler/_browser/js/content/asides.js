// Finds what shows, or is read out, but is no part of the content: overlays, hints for screen readers, and icons.

const { isConsentBanner } = require("dom/consent-banners");
const { MAIN } = require("dom/content");
const { fillsTheWindow } = require("dom/unseen-text");
const { closest, getAttribute, matches, realGetComputedStyle, selectAll, textOf } = require("natives");

const ICON_FONT = /^[^,]*(icon|symbols|awesome)/i;
/** The style sheet that gives it its font may not have loaded. */
const NAMED_AS_AN_ICON = "[aria-hidden=true]:is([class*=icons], [class*=symbols])";
const LIGATURE = /^\s*[a-z0-9_]{2,40}\s*$/;
const FAR_OFF_SCREEN_PIXELS = -5000;

/**
 * @param {Element} element
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 */
function isAside(element, tag, style) {
  if (tag === "html" || tag === "body") {
    return false;
  }
  if (style.position === "fixed") {
    return isOverlay(element);
  }
  if (isForScreenReaders(style)) {
    return !matches(element, "h1, caption, thead, th, input") && !standsForWhatShows(element);
  }
  if (getAttribute(element, "aria-hidden") === "true" && hasTwinForScreenReaders(element)) {
    return true;
  }
  // In a table, an icon such as "check" is the cell's value.
  const hasIconFont = () => ICON_FONT.test(style.fontFamily) || matches(element, NAMED_AS_AN_ICON);
  const mayBeIcon = (tag === "i" || tag === "span" || tag.includes("icon")) && hasIconFont();
  return mayBeIcon && LIGATURE.test(textOf(element) ?? "") && !closest(element, "td");
}

/**
 * Some apps are laid out in fixed elements.
 * @param {Element} element
 */
function isOverlay(element) {
  const page = element.ownerDocument;
  if (matches(element, MAIN) || selectAll(element, MAIN).length > 0) {
    return false;
  }
  if (isConsentBanner(element)) {
    return true;
  }
  const [title] = selectAll(page, "h1");
  if (title && element.contains(title)) {
    return false;
  }
  const isBesideMain = selectAll(page, MAIN).length > 0 && !closest(element, MAIN);
  return isBesideMain || !(fillsTheWindow(element) || holdsMostOfTheText(/** @type {HTMLElement} */ (element)));
}

/** @param {HTMLElement} element */
function holdsMostOfTheText(element) {
  return element.checkVisibility() && 2 * element.innerText?.length > element.ownerDocument.body.innerText.length;
}

/** @param {CSSStyleDeclaration} style */
function isForScreenReaders(style) {
  if (style.position !== "absolute") {
    return false;
  }
  const isClipped = /^rect\(([01]px,? ?){4}\)$/.test(style.clip) || /^inset\((50|100)%/.test(style.clipPath);
  const isTiny = style.width === "1px" && style.height === "1px" && style.overflow !== "visible";
  return isClipped || isTiny || parseFloat(style.left) < FAR_OFF_SCREEN_PIXELS;
}

/**
 * True for the words beside a price that is set in pieces, or beside an icon that is all there is to see.
 * @param {Element} hint
 */
function standsForWhatShows(hint) {
  const parent = hint.parentElement;
  if (!parent || !neighboursOf(hint).some((neighbour) => matches(neighbour, "[aria-hidden=true], svg"))) {
    return false;
  }
  const isAllOfTheText = textOf(parent)?.trim() === textOf(hint)?.trim();
  return isAllOfTheText || neighboursOf(hint).some((neighbour) => isTwinOf(hint, neighbour));
}

/** @param {Element} element */
function hasTwinForScreenReaders(element) {
  return neighboursOf(element).some((hint) => {
    const style = realGetComputedStyle(hint);
    const isTransparent = style.position === "absolute" && style.opacity === "0";
    return isTwinOf(hint, element) && (isTransparent || isForScreenReaders(style));
  });
}

/**
 * @param {Element} hint
 * @param {Element} shown
 */
function isTwinOf(hint, shown) {
  const hasWords = (/** @type {Element} */ element) => /[\p{L}\p{N}★]/u.test(textOf(element) ?? "");
  return getAttribute(shown, "aria-hidden") === "true" && hasWords(shown) && hasWords(hint);
}

/** @param {Element} element */
function neighboursOf(element) {
  return [element.previousElementSibling, element.nextElementSibling].filter((neighbour) => neighbour !== null);
}

module.exports = { isAside };
