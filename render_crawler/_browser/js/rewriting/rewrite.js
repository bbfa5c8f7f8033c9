// Shows another document in this window, which spares a navigation, a new set of builtins and their patching.

const { cancelAllTimers } = require("clock/timer");
const { addLastingListenersAgain } = require("dom/lasting-listeners");
const { watchTopDocument } = require("instrument");
const { apply, defineProperty } = require("natives");
const { removeLeftovers } = require("rewriting/leftovers");
const { startNewDocument, state } = require("state");
const { settle } = require("waiting/readiness");

const { close, open, write } = Document.prototype;
const { replaceState } = History.prototype;

/** @param {{ url: string, html: string, referrer: string }} page */
function rewriteDocument({ url, html, referrer }) {
  if (state.view.scrolling.hasScrolled) {
    window.scrollTo({ top: 0, left: 0, behavior: "instant" });
  }
  cancelAllTimers();
  apply(open, document, []);
  removeLeftovers();
  startNewDocument();
  apply(replaceState, history, [null, "", url]);
  defineProperty(document, "referrer", { configurable: true, value: referrer });

  addLastingListenersAgain();
  watchTopDocument();
  apply(write, document, [html]);
  apply(close, document, []);
  return settle();
}

module.exports = { rewriteDocument };
