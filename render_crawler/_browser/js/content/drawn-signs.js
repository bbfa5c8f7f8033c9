// A style sheet may draw the minus or the currency of a number, the tick in a cell, or the sign of a line in a diff.
// Whatever else it draws is taken for ornament.

const { getAttribute, realGetComputedStyle, textOf } = require("natives");

const NUMBER = /^\s*\d[\d.,\s]{0,20}$/;
const SIGN_OF_A_NUMBER = /^"(\s*[-−+%\p{Sc}]\s*)"$/u;
const TICK_OR_CROSS = /^"(\s*[✓✔✗✘✅❌]\s*)"$/u;
const NAME_IN_A_DIFF = /diff|marker/;
const SIGN_OF_A_LINE = /^"([-+] ?)"$/;

/**
 * @param {Element} element
 * @param {Element} copy
 */
function addDrawnSigns(element, copy) {
  const sign = expectedSign(element);
  if (sign) {
    const [before, after] = ["::before", "::after"].map((side) => realGetComputedStyle(element, side).content);
    copy.prepend(sign.exec(before)?.[1] ?? "");
    copy.append(sign.exec(after)?.[1] ?? "");
  }
}

/**
 * Asking for every element's signs would double the cost of the copy.
 * @param {Element} element
 */
function expectedSign(element) {
  if (NAME_IN_A_DIFF.test(getAttribute(element, "class") ?? "")) {
    return SIGN_OF_A_LINE;
  }
  if (element.firstElementChild) {
    return null;
  }
  const text = textOf(element) ?? "";
  if (NUMBER.test(text)) {
    return SIGN_OF_A_NUMBER;
  }
  return !text.trim() && element.closest("td") ? TICK_OR_CROSS : null;
}

module.exports = { addDrawnSigns };
