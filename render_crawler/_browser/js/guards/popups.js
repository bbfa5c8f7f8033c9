// Keeps the page from opening and closing windows. A popup's requests would get round the crawl's rules.

const { isTag } = require("dom/elements");
const { addAttemptedNavigation } = require("dom/links");
const { String, apply, trySet } = require("natives");
const { doNothing, wrapMethod } = require("patching");
const { resolveUrl } = require("urls");

/** @import { PageWindow } from "patching" */

// The names of a `target` that stay in this tab.
const SAME_TAB = /^_(self|top|parent)$/;

/** @param {PageWindow} win */
function guardPopups(win) {
  win.close = doNothing;
  trySet(win, "open", (/** @type {string | URL | undefined} */ address, target = "") => {
    if (!SAME_TAB.test(target)) {
      addPopupLink(win, address);
    } else if (address) {
      location.href = String(resolveUrl(address, win.document.baseURI));
    }
    return fakePopup(win);
  });
  wrapMethod(win.HTMLElement.prototype, "click", (click) => {
    return function (...args) {
      if (isTag(this, "a") && opensOutsideTab(this)) {
        addAttemptedNavigation(this.href);
      } else {
        apply(click, this, args);
      }
    };
  });
}

/** @param {HTMLAnchorElement} link */
function opensOutsideTab(link) {
  return link.hasAttribute("download") || (link.target !== "" && !SAME_TAB.test(link.target));
}

/**
 * @param {PageWindow} opener
 * @param {string | URL | undefined} address
 */
function addPopupLink(opener, address) {
  if (address) {
    addAttemptedNavigation(resolveUrl(address, opener.document.baseURI)?.href);
  }
}

/**
 * Acts as if the popup had opened. Wherever it is sent is a link.
 * @param {PageWindow} opener
 */
function fakePopup(opener) {
  const navigate = (/** @type {string} */ address) => addPopupLink(opener, address);
  const fakeLocation = {
    assign: navigate,
    replace: navigate,
    /** @param {string} address */
    set href(address) {
      navigate(address);
    },
  };
  return {
    closed: false,
    opener: null,
    focus: doNothing,
    blur: doNothing,
    close: doNothing,
    postMessage: doNothing,
    document: opener.document.implementation.createHTMLDocument(),
    /** @returns {object} */
    get location() {
      return fakeLocation;
    },
    /** @param {string} address */
    set location(address) {
      navigate(address);
    },
  };
}

module.exports = { guardPopups };
