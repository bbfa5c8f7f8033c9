// Without scripts nobody can close a consent banner, so a copy has neither the banner nor what it does to the page.

const { isConsentBanner } = require("dom/consent-banners");
const { forEachElement } = require("dom/walk");
const { Map, Set, boxOf, getAttribute, matches, realGetComputedStyle, selectAll, textOf } = require("natives");
const { state } = require("state");

const SAYS_IT_USES_COOKIES =
  /\b(uses?|using|verwende[nt]|nutz(en|t)|utili[sz]\w+|usa(mos)?|gebruik\w*) (\w+ ){0,3}cookies/i;
const LONGEST_NOTICE = 1000;
const DEEPEST_SENTENCE = 4;
const PARTS_OF_THE_PAGE = "body, main, article, nav, h1";
const SCROLL_LOCK_CLASS = /modal|dialog|popup|overlay|consent|cookie|scroll|lock|overflow/i;
const SCROLL_LOCK_STYLE = /(^|;)\s*(overflow(-[xy])?|padding-right|pointer-events)\s*:[^;]*/g;

/** Each banner, and the backdrop beside it. */
function consentElements() {
  /** @type {Set<Element>} */
  const found = new Set();
  forEachElement((element) => {
    const banner = element.ownerDocument === document ? bannerAt(element) : null;
    if (banner) {
      found.add(banner);
      const neighbours = [banner.previousElementSibling, banner.nextElementSibling].filter((each) => each !== null);
      neighbours.filter(isBackdrop).forEach((backdrop) => found.add(backdrop));
    }
  });
  return found;
}

/**
 * Unlike a banner that covers a picture of the page, this may be one that lies in its flow, or a custom element.
 * @param {Element} element
 */
function bannerAt(element) {
  if (isConsentBanner(element)) {
    return element;
  }
  const opening = element.firstChild?.nodeValue ?? "";
  if (opening.length > LONGEST_NOTICE || !SAYS_IT_USES_COOKIES.test(opening) || element.closest("main, article")) {
    return null;
  }
  let box = /** @type {Element | null} */ (element);
  for (let depth = 0; box && depth < DEEPEST_SENTENCE && isOnlyANotice(box); depth++) {
    if (hasButton(box)) {
      return box;
    }
    box = box.parentElement;
  }
  return null;
}

/** @param {Element} box */
function isOnlyANotice(box) {
  const holdsPage = matches(box, `${PARTS_OF_THE_PAGE}, footer, :has(${PARTS_OF_THE_PAGE})`);
  return !holdsPage && (textOf(box) ?? "").length <= LONGEST_NOTICE;
}

/**
 * @param {Element} box
 * @returns {boolean}
 */
function hasButton(box) {
  return [box, ...selectAll(box, "*")].some((element) => {
    const shadowChildren = [...(state.dom.shadowRoots.get(element)?.children ?? [])];
    return matches(element, "button, [role=button]") || shadowChildren.some(hasButton);
  });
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
