const { URL } = require("natives");

// A fragment, unless it starts with "#/" or "#!", which is how apps write their routes.
const ANCHOR = /#(?![/!]).*/;

/**
 * @param {string | URL} address
 * @param {string} base
 * @returns {URL | null} Null if the address is not valid.
 */
function resolveUrl(address, base) {
  try {
    return new URL(address, base);
  } catch {
    return null;
  }
}

/** @param {string} url */
function withoutAnchor(url) {
  return url.replace(ANCHOR, "");
}

/** @param {string} url */
function isHttpUrl(url) {
  return /^https?:/.test(url);
}

module.exports = { isHttpUrl, resolveUrl, withoutAnchor };
