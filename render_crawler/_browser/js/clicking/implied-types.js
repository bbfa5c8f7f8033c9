// Tells from a handler's source that it waits for a double click or a right click under the name of another event.

const { sourceOf } = require("natives");

const COUNTS_CLICKS = ["click", "mousedown", "mouseup"];
const TELLS_BUTTONS = ["mousedown", "mouseup", "pointerdown", "pointerup", "auxclick"];
// A minifier puts the number first.
const SECOND_CLICK = /\.detail\s*([!=]==?\s*2|>=\s*2|>\s*1)\b|\b(2\s*[!=]==?|2\s*<=|1\s*<)\s*[\w$.]+\.detail\b/;
const RIGHT_BUTTON =
  /\.(buttons?\s*(===?|&)\s*2|which\s*===?\s*3)\b|\b(2\s*===?\s*[\w$.]+\.buttons?|3\s*===?\s*[\w$.]+\.which)\b/;
const ONLY_RIGHT_BUTTON = /\.button\s*!==?\s*2\s*\)\s*(\{\s*)?return\b/;
const NAMES_A_BUTTON = /\.(button|which)\b/;
/** An ordinary button asks about these gestures only to ignore them. */
const EARLY_RETURN = /\bif\s*\([^()!]*\)\s*(\{\s*)?return\s*(false\s*)?[;}\n]/g;
const NOT_FOR_RIGHT_CLICKS = ["a", "body", "html"];

/**
 * @param {EventTarget & { localName?: string }} target
 * @param {string} type
 * @param {unknown} handler
 * @returns {string[]} The types that the handler stands in for.
 */
function impliedTypes(target, type, handler) {
  if (typeof handler !== "function" || !(COUNTS_CLICKS.includes(type) || TELLS_BUTTONS.includes(type))) {
    return [];
  }
  const wholeSource = sourceOf(handler);
  const source = wholeSource.replace(EARLY_RETURN, "");
  const types = COUNTS_CLICKS.includes(type) && SECOND_CLICK.test(source) ? ["dblclick"] : [];
  const asksForRightButton = RIGHT_BUTTON.test(source) || ONLY_RIGHT_BUTTON.test(source);
  // On a link or on the whole page, such a handler counts the links that the middle button opens.
  const takesAnyButton =
    type === "auxclick" &&
    !NAMES_A_BUTTON.test(wholeSource) &&
    !NOT_FOR_RIGHT_CLICKS.includes(target.localName ?? "html");
  if ((TELLS_BUTTONS.includes(type) && asksForRightButton) || takesAnyButton) {
    types.push("contextmenu");
  }
  return types;
}

module.exports = { impliedTypes };
