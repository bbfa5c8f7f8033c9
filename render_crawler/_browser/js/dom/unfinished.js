// Judges whether a page looks unfinished. A sign of loading counts only if it stands in the place of the content.

const { BOILERPLATE, contentRoot, shownTextLength } = require("dom/content");
const { SignKind, TRAILS_OFF, trimmedText } = require("dom/loading-signs");
const {
  Boolean,
  Math,
  Set,
  TEXT_NODE,
  boxOf,
  closest,
  getAttribute,
  matches,
  nodeTypeOf,
  realGetComputedStyle,
  selectAll,
} = require("natives");

/** @import { Sign } from "dom/loading-signs" */

/** Content with less text is a heading and a line at most. */
const SHORT_TEXT_LENGTH = 100;
/** Content with less text is a heading at most. */
const HEADING_LENGTH = 40;
/** Signs that have this share of the first screen to themselves stand in for content. */
const LARGE_SHARE = 0.2;
/** A bare word in these is a name or a datum: a chapter "Loading", or the state "Running" of a job. */
const NAMING = "h1, h2, h3, h4, h5, h6, li, td, th, dt, dd";
const PICTURES = "img, picture, video, canvas, iframe";
/** The end of a feed says this for good. */
const MORE = /\bmore\b/i;

/**
 * @param {Sign[]} signs
 * @returns {string | null} Why the page looks unfinished, in a few words.
 */
function whyUnfinished(signs) {
  const root = signs.length > 0 ? contentRoot() : null;
  if (!root) {
    return null;
  }
  const textLength = shownTextLength(root, SHORT_TEXT_LENGTH);
  const code = [...selectAll(root, "pre")].map(trimmedText).join();
  const telling = signs.filter((sign) => isTelling(sign, textLength) && !isExample(sign, code));
  const inContent = telling.filter(({ element }) => !closest(element, BOILERPLATE));
  const sign =
    inContent.find(isStatement) ??
    (textLength < SHORT_TEXT_LENGTH || fillScreen(inContent) ? inContent[0] : null) ??
    (textLength < HEADING_LENGTH ? telling[0] : null);
  return sign ? describe(sign) : null;
}

/**
 * @param {Sign} sign
 * @param {number} textLength Of the page's content.
 */
function isTelling({ kind, element }, textLength) {
  if (kind === SignKind.WORDS) {
    const text = ownText(element);
    const isAllThereIs = textLength <= text.length;
    return isAllThereIs || TRAILS_OFF.test(text) || (textLength < HEADING_LENGTH && !closest(element, NAMING));
  }
  if (kind === SignKind.BUSY) {
    return shownTextLength(element, SHORT_TEXT_LENGTH) < SHORT_TEXT_LENGTH;
  }
  return kind !== SignKind.PROGRESS;
}

/**
 * Documentation shows a sign together with its markup.
 * @param {Sign} sign
 * @param {string} code The page's code samples.
 */
function isExample({ element }, code) {
  const classes = getAttribute(element, "class");
  const words = ownText(element);
  return Boolean((classes && code.includes(`="${classes}"`)) || (words && code.includes(`>${words}<`)));
}

/** @param {Element} element */
function ownText(element) {
  const textNodes = [...element.childNodes].filter((node) => nodeTypeOf(node) === TEXT_NODE);
  return textNodes.map(trimmedText).join("");
}

/**
 * The page says in so many words that a part of its first screen is missing.
 * @param {Sign} sign
 */
function isStatement({ kind, element }) {
  const isExplicit = kind === SignKind.WORDS || (kind === SignKind.BUSY && !matches(element, "a, button, input"));
  return isExplicit && isOnFirstScreen(element) && !closest(element, "li, td") && !MORE.test(trimmedText(element));
}

/** @param {Sign[]} signs */
function fillScreen(signs) {
  let area = 0;
  const rooms = [...new Set(signs.map(({ element }) => roomOf(element)))];
  for (const room of rooms) {
    // A picture that is never downloaded may keep its placeholder.
    const waitsForPicture = matches(room, PICTURES) || selectAll(room, PICTURES).length > 0;
    const isCounted = rooms.some((other) => other !== room && other.contains(room));
    if (!waitsForPicture && !isCounted && isOnFirstScreen(room)) {
      const { width, height } = boxOf(room);
      area += Math.min(width, window.innerWidth) * Math.min(height, window.innerHeight);
    }
  }
  return area >= LARGE_SHARE * window.innerWidth * window.innerHeight;
}

/**
 * The largest element around a sign that holds no other text.
 * @param {Element} element
 */
function roomOf(element) {
  const ownLength = trimmedText(element).length;
  let room = element;
  while (room.parentElement && trimmedText(room.parentElement).length === ownLength) {
    room = room.parentElement;
  }
  return room;
}

/** @param {Element} element */
function isOnFirstScreen(element) {
  const scrolled = realGetComputedStyle(element).position === "fixed" ? 0 : window.scrollY;
  return element.ownerDocument === document && boxOf(element).top + scrolled < window.innerHeight;
}

/** @param {Sign} sign */
function describe({ kind }) {
  switch (kind) {
    case SignKind.WORDS:
      return "it still says that it is loading";
    case SignKind.BUSY:
      return "it is still marked as busy";
    default:
      return `it still shows a ${kind}`;
  }
}

module.exports = { whyUnfinished };
