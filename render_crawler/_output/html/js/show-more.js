// What every "Show more" button does with the focus.

/**
 * The focus stays on the button. If that has gone, it moves to the first new row, which stands where the button was.
 * @param {HTMLElement} button
 * @param {HTMLElement} list
 * @param {number} earlierLength
 */
function keepFocus(button, list, earlierLength) {
  const firstNewRow = list.children[earlierLength];
  if (button.hidden && firstNewRow instanceof HTMLElement) {
    firstNewRow.tabIndex = -1;
    firstNewRow.focus({ preventScroll: true });
  }
}

module.exports = { keepFocus };
