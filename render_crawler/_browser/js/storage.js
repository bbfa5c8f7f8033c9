// Cookies and web storage, as far as they reach from one page of the crawl to the next.

const config = require("config");
const { clearStorage, defineProperty, entries, sessionStorageOf, unboundSetter } = require("natives");
const { watchMethod } = require("patching");
const { state } = require("state");

/** @import { PageWindow } from "patching" */

/**
 * Python asks the browser for its cookies only after a page that may have changed them.
 * @param {PageWindow} win
 */
function watchStorage(win) {
  const setCookie = unboundSetter(win.Document.prototype, "cookie");
  defineProperty(win.Document.prototype, "cookie", {
    /** @this {Document} */
    set(line) {
      noteCookieWrite();
      setCookie(this, line);
    },
  });
  watchMethod(win.CookieStore?.prototype, "set", noteCookieWrite);
  watchMethod(win.CookieStore?.prototype, "delete", noteCookieWrite);
}

function noteCookieWrite() {
  state.storage.wroteCookies = true;
}

/** Adds the items that the crawl was given, without overwriting what an earlier page has stored. */
function restoreStorage() {
  const items = config.localStorage[window.origin] ?? {};
  for (const [key, value] of entries(items)) {
    if (localStorage.getItem(key) === null) {
      localStorage.setItem(key, value);
    }
  }
}

/**
 * A sandboxed document has an opaque origin, and throws when asked for its storage.
 * @param {PageWindow} win
 */
function hasStorage(win) {
  return win.origin !== "null";
}

function clearSessionStorage() {
  if (hasStorage(window)) {
    clearStorage(sessionStorageOf(window));
  }
}

/** True if the page's scripts may have changed its cookies or storage. */
function mayHaveWrittenState() {
  return state.storage.wroteCookies;
}

/** What Python can call here, by name. */
const STORAGE_CALLS = {};

module.exports = { STORAGE_CALLS, clearSessionStorage, hasStorage, mayHaveWrittenState, restoreStorage, watchStorage };
