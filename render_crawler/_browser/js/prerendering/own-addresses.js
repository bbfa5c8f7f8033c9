// A bundler gives the files that it loads a full address. As a path, it also works on a preview of the site.

const { matches } = require("natives");

/** Links, canonicals and the like keep their full address. */
const LOADS_ITS_HREF = "link:is([rel~=stylesheet i], [rel~=icon i]), image, use";
const LOADING_ATTRIBUTES = ["src", "srcset", "poster"];
/** A path that began with two slashes would name another host. */
const ORIGIN_IN_ATTRIBUTE = /(?<=^|,\s)https?:\/\/[^/\s]+(?=\/[^/])/g;
const ORIGIN_IN_CSS = /(?<=url\(["']?)https?:\/\/[^/\s]+(?=\/[^/])/g;

/**
 * @param {Element} element
 * @param {string} name
 * @param {string} value
 */
function attributeWithPaths(element, name, value) {
  if (name === "style") {
    return cssWithPaths(value);
  }
  const isLoaded = LOADING_ATTRIBUTES.includes(name) || (name === "href" && matches(element, LOADS_ITS_HREF));
  return isLoaded ? value.replace(ORIGIN_IN_ATTRIBUTE, withoutOwnOrigin) : value;
}

/** @param {string} css */
function cssWithPaths(css) {
  return css.replace(ORIGIN_IN_CSS, withoutOwnOrigin);
}

/** @param {string} origin */
function withoutOwnOrigin(origin) {
  // With a <base> on another host, a path would lead there.
  return origin === location.origin && document.baseURI.startsWith(`${origin}/`) ? "" : origin;
}

module.exports = { attributeWithPaths, cssWithPaths };
