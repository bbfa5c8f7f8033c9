// Numbers and counts, as people read them.

/** @typedef {string | number | null | undefined} Value */

/** @param {Value} value */
function formatValue(value) {
  return typeof value === "number" ? value.toLocaleString("en") : (value ?? "–");
}

/**
 * Such as "1 page" or "1,200 pages".
 * @param {number} number
 * @param {string} noun
 * @param {string} plural
 */
function counted(number, noun, plural = `${noun}s`) {
  return `${formatValue(number)} ${number === 1 ? noun : plural}`;
}

/** @param {string} text */
function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

module.exports = { capitalised, counted, formatValue };
