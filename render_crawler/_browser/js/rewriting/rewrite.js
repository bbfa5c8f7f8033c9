// Shows another document in this window, which spares a navigation, a new set of builtins and their patching.

const { cancelAllTimers } = require("clock/timer");
const { addLastingListenersAgain } = require("dom/lasting-listeners");
const { watchTopDocument } = require("instrument");
const { apply, defineProperty } = require("natives");
const { removeLeftovers, watchLeftovers } = require("rewriting/leftovers");
const { startNewDocument, state } = require("state");
const { settle } = require("waiting/readiness");

const { close, open, write } = Document.prototype;
const { replaceState } = History.prototype;

/** @param {{ url: string, html: string, referrer: string, lastModified: string }} page */
function rewriteDocument({ url, html, referrer, lastModified }) {
  if (state.view.scrolling.hasScrolled) {
    window.scrollTo({ top: 0, left: 0, behavior: "instant" });
  }
  cancelAllTimers();
  apply(open, document, []);
  removeLeftovers();
  startNewDocument();
  apply(replaceState, history, [null, "", url]);
  defineProperty(document, "referrer", { configurable: true, value: referrer });
  defineProperty(document, "lastModified", { configurable: true, get: () => asLastModified(lastModified) });

  addLastingListenersAgain();
  watchTopDocument();
  apply(write, document, [html]);
  apply(close, document, []);
  return settle();
}

/**
 * As in "01/31/2026 09:05:00".
 * @param {string} header Without it, the browser gives the present time.
 */
function asLastModified(header) {
  const time = new window.Date(window.Date.parse(header) || window.Date.now());
  const digits = /** @type {const} */ ({ month: "2-digit", day: "2-digit", year: "numeric" });
  return `${time.toLocaleDateString("en-US", digits)} ${time.toLocaleTimeString("en-GB")}`;
}

/** What Python can call here, by name. */
const REWRITING_CALLS = { rewriteDocument, watchLeftovers };

module.exports = { REWRITING_CALLS };
