const { URL } = require("natives");

// A fragment, unless it starts with "#/" or "#!", which is how apps write their routes.
const ANCHOR = /#(?![/!]).*/;
const TEXT_DIRECTIVE = ":~:";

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

/**
 * The fragment of an address that is no route of the "#/" kind, without any text that it points at. Empty if none.
 * @param {string} url
 */
function anchorOf(url) {
  const start = url.indexOf("#") + 1;
  if (start === 0 || "/!".includes(url[start])) {
    return "";
  }
  const [anchor] = url.slice(start).split(TEXT_DIRECTIVE);
  return anchor;
}

/** @param {string} url */
function withoutFragment(url) {
  return url.replace(/#.*/, "");
}

/** @param {string} url */
function isHttpUrl(url) {
  return /^https?:/.test(url);
}

module.exports = { anchorOf, isHttpUrl, resolveUrl, withoutAnchor, withoutFragment };
