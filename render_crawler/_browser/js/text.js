const { Math, String } = require("natives");

// Only this many times the wanted length is looked at, because an element's text can be the whole page.
const WHITESPACE_ALLOWANCE = 10;
const CHECKSUM_FACTOR = 31;

/**
 * One line of at most `maxLength` characters. It holds no half of a surrogate pair, which Python could not encode.
 * @param {unknown} text
 * @param {number} maxLength
 */
function shortLine(text, maxLength) {
  const start = String(text).slice(0, WHITESPACE_ALLOWANCE * maxLength);
  const line = start.replace(/\s+/g, " ").trim();
  return line.slice(0, maxLength).toWellFormed();
}

/** @param {string} text */
function checksumOf(text) {
  let checksum = 0;
  for (let index = 0; index < text.length; index++) {
    checksum = (Math.imul(checksum, CHECKSUM_FACTOR) + text.charCodeAt(index)) | 0;
  }
  return checksum;
}

module.exports = { checksumOf, shortLine };
