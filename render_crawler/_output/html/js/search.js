// Finds rows by words, and by an address however it is typed: whole or as a path, encoded or not.

/** @import { Address, Site } from "./data" */

/**
 * @typedef {object} Term One word of a search.
 * @property {(address: Address) => boolean} isInAddress
 * @property {(address: Address) => boolean} isAddress
 * @property {(text: string) => boolean} isInText
 */

const SCHEME = /^https?:\/\//;

/**
 * The same for all ways of typing a text.
 * @param {string} text
 */
function folded(text) {
  return text.normalize("NFC").toLowerCase();
}

/** @param {string} url */
function withoutScheme(url) {
  return url.replace(SCHEME, "");
}

/**
 * A row must match all of them.
 * @param {string} query
 * @param {Site} site
 * @returns {Term[]}
 */
function searchTerms(query, site) {
  return (folded(query).match(/home page|\S+/g) ?? []).map((word) => {
    if (word === "home page") {
      return homeTerm(site);
    }
    const path = pathOnSite(word, site);
    return path === null ? wordTerm(withoutScheme(word), site) : urlTerm(word, path, site);
  });
}

/**
 * What follows the site's host, if the word begins with that.
 * @param {string} word
 * @param {Site} site
 */
function pathOnSite(word, site) {
  const typed = withoutScheme(word);
  for (const host of [site.origin, site.readableOrigin].map(withoutScheme)) {
    if (typed === host || typed.startsWith(`${host}/`)) {
      return typed.slice(host.length) || "/";
    }
  }
  return null;
}

/** @param {Address} address */
function spellingsOf({ url, readableUrl }) {
  return url === readableUrl ? [url.toLowerCase()] : [url.toLowerCase(), folded(readableUrl)];
}

/**
 * @param {string} word
 * @param {Site} site
 * @returns {Term}
 */
function wordTerm(word, site) {
  return {
    isInAddress: forEachAddress(site, (spelling) => spelling.includes(word)),
    isAddress: forEachAddress(site, (spelling) => withoutScheme(spelling) === word),
    isInText: (text) => folded(text).includes(word),
  };
}

/**
 * The report calls "/" so.
 * @param {Site} site
 * @returns {Term}
 */
function homeTerm(site) {
  const isHome = forEachAddress(site, (spelling) => spelling === "/");
  return { isInAddress: isHome, isAddress: isHome, isInText: (text) => folded(text).includes("home page") };
}

/**
 * A whole URL finds that address and those below it.
 * @param {string} word
 * @param {string} path
 * @param {Site} site
 * @returns {Term}
 */
function urlTerm(word, path, site) {
  const isKnown = (/** @type {string} */ start) =>
    site.addresses.some((address) => spellingsOf(address).some((each) => each.startsWith(start)));
  // One that is copied from a browser may point at a place within the page, or have tracking parameters.
  const wanted = [path, path.replace(/#.*/, "")].find(isKnown) ?? path.replace(/[?#].*/, "");
  return {
    isInAddress: forEachAddress(site, (spelling) => spelling.startsWith(wanted)),
    isAddress: forEachAddress(site, (spelling) => spelling === wanted),
    isInText: (text) => folded(text).includes(word),
  };
}

/**
 * Tests each address once, since one may be the source of thousands of findings.
 * @param {Site} site
 * @param {(spelling: string) => boolean} test
 */
function forEachAddress(site, test) {
  const results = site.addresses.map((address) => spellingsOf(address).some(test));
  return (/** @type {Address} */ address) => results[address.number];
}

module.exports = { searchTerms };
