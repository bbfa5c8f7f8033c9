// Clicks one of the page's own links, to see whether the app still navigates.

const { isTag } = require("dom/elements");
const { forEachElement } = require("dom/walk");
const { startNewView } = require("state");
const { settle } = require("waiting/readiness");

/**
 * If the click gets through to the browser, the answer names a redirect. So it does if there is no such link.
 * @param {string} url
 */
function followLink(url) {
  /** @type {HTMLAnchorElement[]} */
  const links = [];
  forEachElement((element) => {
    if (element.ownerDocument === document && isTag(element, "a") && element.href === url && !element.target) {
      links.push(element);
    }
  });
  startNewView();
  if (links.length > 0) {
    links[0].click();
  } else {
    location.assign(url);
  }
  return settle();
}

module.exports = { followLink };
