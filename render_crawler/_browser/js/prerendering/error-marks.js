// Finds what the markup itself calls an error. Code has English names, whatever the language of the page.

const { elementsWithin, textWithin, withAncestors } = require("dom/shadow-trees");
const { Map, getAttribute, matches } = require("natives");

/** Each is tried on one name, with its words in lower case and joined by spaces. */
const NAMES_AN_ERROR = /\b(error|exception|forbidden|unauthori[sz]ed|alert danger)\b/;
/** Alone, such a number is mostly a shade or a weight, as in `text-red-500`. */
const NAMES_AN_ERROR_STATUS = /\b(result|status|page|code)\b.*\b(40[013]|50[0234])\b/;
const NAMES_A_MISSING_PAGE = /\bnot ?found\b|\b(result|status|page|code|error)\b.*\b(404|410)\b/;
/** These stand around content that may be healthy. */
const NAMES_NO_ERROR = /\b(no|without|boundary|handler|wrapper|provider|has)\b/;
/** Red text is about an error, but a red icon may be a heart. */
const NAMES_A_COLOUR = /^(text|bg|fill|stroke|color|border) /;
const WORD_BOUNDARY = /[-_:]+|(?<=[a-z])(?=[A-Z\d])/g;
const LETTER = /\p{L}/u;
const MAX_NAMES_LENGTH = 500;
const MAX_MARKS = 20;
const MAX_TEXT_LENGTH = 2000;

/** @returns {{ text: string, meansMissing: boolean }[]} */
function errorMarks() {
  const marks = [];
  /** @type {Map<string, string[]>} A page has thousands of elements, but most are named as another is. */
  const known = new Map();
  for (const element of document.body ? elementsWithin(document.body) : []) {
    const names = namesOf(element);
    const marking = known.get(names) ?? markingNames(names);
    known.set(names, marking);
    const meansMissing = marking.some((name) => NAMES_A_MISSING_PAGE.test(name));
    const isMarked = meansMissing || marking.some((name) => !(NAMES_A_COLOUR.test(name) && isIcon(element)));
    if (isMarked && marks.length < MAX_MARKS && isShownOutsideForms(element)) {
      marks.push({ text: textMarkedBy(element).slice(0, MAX_TEXT_LENGTH).toWellFormed(), meansMissing });
    }
  }
  return marks;
}

/**
 * Its tag and its classes. An id counts only if it names a page or a view, since a section's repeats its heading.
 * @param {Element} element
 */
function namesOf(element) {
  const id = getAttribute(element, "id") ?? "";
  const names = `${element.localName} ${/page|view/i.test(id) ? id : ""} ${getAttribute(element, "class") ?? ""}`;
  return names.slice(0, MAX_NAMES_LENGTH);
}

/**
 * Those that stand for an error or a missing page.
 * @param {string} names Separated by spaces.
 */
function markingNames(names) {
  return names
    .split(/\s+/)
    .map((name) => name.replace(WORD_BOUNDARY, " ").toLowerCase())
    .filter((name) => !NAMES_NO_ERROR.test(name))
    .filter((name) => NAMES_AN_ERROR.test(name) || NAMES_AN_ERROR_STATUS.test(name) || NAMES_A_MISSING_PAGE.test(name));
}

/**
 * In a form, the mark is about a field.
 * @param {Element} element
 */
function isShownOutsideForms(element) {
  return element.checkVisibility({ visibilityProperty: true }) && !element.closest("form, label");
}

/**
 * An icon marks the text beside it.
 * @param {Element} element
 */
function textMarkedBy(element) {
  const candidates = isIcon(element) ? withAncestors(element) : [element];
  const holder = candidates.find((candidate) => LETTER.test(textWithin(candidate)));
  return holder ? textWithin(holder) : "";
}

/** @param {Element} element */
function isIcon(element) {
  return matches(element, "svg, img, :has(svg, img)");
}

module.exports = { errorMarks };
