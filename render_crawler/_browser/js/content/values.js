// What a script or a visitor has put into a field is no part of the field's HTML.

const { selectAll } = require("natives");

/** A password stays in the browser, and the others show no value. */
const NOT_COPIED = ["password", "file", "hidden"];

/**
 * @param {Element} element
 * @param {Element} copy
 * @param {string} tag
 */
function copyValue(element, copy, tag) {
  if (tag === "input") {
    copyInputValue(/** @type {HTMLInputElement} */ (element), copy);
  } else if (tag === "textarea") {
    copy.textContent = /** @type {HTMLTextAreaElement} */ (element).value;
  } else if (tag === "select") {
    const options = selectAll(element, "option");
    selectAll(copy, "option").forEach((option, index) => {
      option.toggleAttribute("selected", /** @type {HTMLOptionElement} */ (options[index]).selected);
    });
  }
}

/**
 * @param {HTMLInputElement} input
 * @param {Element} copy
 */
function copyInputValue(input, copy) {
  if (input.type === "checkbox" || input.type === "radio") {
    copy.toggleAttribute("checked", input.checked);
  } else if (!NOT_COPIED.includes(input.type) && input.value !== input.defaultValue) {
    copy.setAttribute("value", input.value);
  }
}

module.exports = { copyValue };
