// Shows an address, and gives its whole URL.

/** @import { Address, Site } from "./data" */

const { element } = require("./dom");
const { currentRoute, hrefOf } = require("./routes");

const HOME_PATH = "/";

/** @param {Address} address */
function nameOf({ url, readableUrl }) {
  return url === HOME_PATH ? "/ (home page)" : readableUrl;
}

/**
 * Opens the address's own view.
 * @param {Address} address
 * @param {string} text
 */
function pageLink(address, text = nameOf(address)) {
  const href = hrefOf({ place: currentRoute().place, parameters: { page: address.url } });
  return element("a", { href }, text);
}

/** @param {Address} address */
function addressLink(address) {
  return Object.assign(pageLink(address), { className: "address" });
}

/**
 * @param {Address} address
 * @param {Site} site
 */
function wholeUrl({ url }, site) {
  return url.startsWith("/") ? site.origin + url : url;
}

module.exports = { addressLink, nameOf, pageLink, wholeUrl };
