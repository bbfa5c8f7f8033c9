// Without scripts nobody can close a consent banner, so a copy has neither the banner nor its backdrop.

const { isConsentBanner } = require("dom/consent-banners");
const { elementsWithin, ownTextOf, textWithin, withAncestors } = require("dom/shadow-trees");
const { forEachElement } = require("dom/walk");
const { Set, boxOf, matches, realGetComputedStyle, textOf } = require("natives");
const { state } = require("state");

const SUBJECT = /cookie|your privacy|privatsphäre|vie privée|privacidad/i;
const SAYS_IT_USES_COOKIES =
  /\b(uses?|using|verwende[nt]|nutz(en|t)|utili[sz]\w+|usa(mos)?|gebruik\w*) (\w+ ){0,3}cookies/i;
const GIVES_CONSENT = /^\s*(i )?(accept|agree|allow|got it|ok\b|(alle )?akzept|zustimm|tout accept|acept|accett)/i;
const SELLS_COOKIES = /\b(basket|cart|buy|recipes?)\b|[$€£]\s?\d/i;
const LONGEST_NOTICE = 1000;
const LONGEST_LABEL = 30;
const DEEPEST_SENTENCE = 4;
const PARTS_OF_THE_PAGE = "main, article, nav, footer, h1, table";
/** A dialog component has a footer of its own there. */
const PARTS_OF_THE_PAGE_IN_A_SHADOW = "main, article, nav, h1, table";

function consentElements() {
  /** @type {Set<Element>} */
  const banners = new Set();
  forEachElement((element) => {
    const banner = element.ownerDocument === document ? bannerAt(element) : null;
    const text = banner ? textWithin(banner) : "";
    if (banner && (SAYS_IT_USES_COOKIES.test(text) || !SELLS_COOKIES.test(text))) {
      banners.add(withWrappers(banner));
    }
  });
  return new Set([...banners].flatMap((banner) => [banner, ...backdropsOf(banner)]));
}

/**
 * Unlike a banner that covers a picture of the page, this may be one that lies in its flow, or a custom element.
 * @param {Element} element
 */
function bannerAt(element) {
  if (isConsentBanner(element)) {
    return element;
  }
  const sentence = ownTextOf(element);
  if (sentence.length > LONGEST_NOTICE || !SUBJECT.test(sentence) || matches(element, "a, button")) {
    return null;
  }
  const boxes = withAncestors(element);
  // There it may be the site's policy.
  if (boxes.some((box) => matches(box, "main, article"))) {
    return null;
  }
  const anyButtonWillDo = SAYS_IT_USES_COOKIES.test(sentence);
  const notices = boxes.slice(0, DEEPEST_SENTENCE).filter(isOnlyANotice);
  return notices.find((box) => hasConsentControl(box) || (anyButtonWillDo && hasButton(box))) ?? null;
}

/** @param {Element} box */
function isOnlyANotice(box) {
  if (matches(box, `body, ${PARTS_OF_THE_PAGE}, :has(${PARTS_OF_THE_PAGE})`)) {
    return false;
  }
  const holdsPage = elementsWithin(box).some((element) => matches(element, PARTS_OF_THE_PAGE_IN_A_SHADOW));
  return !holdsPage && textWithin(box).length <= LONGEST_NOTICE;
}

/** @param {Element} box */
function hasConsentControl(box) {
  const labels = elementsWithin(box).slice(1).filter(isControl).map(textWithin);
  return labels.some((label) => label.length <= LONGEST_LABEL && GIVES_CONSENT.test(label));
}

/** @param {Element} element */
function isControl(element) {
  return matches(element, "a, button, span, [role=button]") || state.dom.shadowRoots.has(element);
}

/** @param {Element} box */
function hasButton(box) {
  return elementsWithin(box).some((element) => matches(element, "button, [role=button]"));
}

/**
 * The outermost overlay that holds the banner, and little else.
 * @param {Element} banner
 */
function withWrappers(banner) {
  const overlays = withAncestors(banner).filter((box) => realGetComputedStyle(box).position === "fixed");
  return overlays.findLast(isOnlyANotice) ?? banner;
}

/**
 * A backdrop stands beside the banner, or at the end of the body.
 * @param {Element} banner
 */
function backdropsOf(banner) {
  const candidates = [...(banner.parentElement?.children ?? []), ...(document.body?.children ?? [])];
  return candidates.filter((element) => {
    const { position, zIndex, pointerEvents } = realGetComputedStyle(element);
    const isEmpty = element.firstElementChild === null && textOf(element)?.trim() === "" && matches(element, "div");
    const coversScreen = isEmpty && position === "fixed" && boxOf(element).height >= window.innerHeight;
    // A page's background lies behind it, or lets clicks through.
    return coversScreen && !(parseInt(zIndex) < 0) && pointerEvents !== "none";
  });
}

module.exports = { consentElements };
