// Storage and cookies are shared by every page of the crawl, so what a click stores must go no further than its page.

const { Map, Proxy, String, apply, defineProperty, trySet } = require("natives");
const { doNothing, wrapMethod } = require("patching");
const { hasStorage } = require("storage");

/** @import { PageWindow } from "patching" */

/** @typedef {Map<string | symbol, string | null>} Writes What the page believes it has stored. Null if removed. */

/** @param {PageWindow} win */
function isolateStorage(win) {
  /** @type {Writes} */
  const writes = new Map();
  redirectMethods(win.Storage.prototype, writes);
  if (hasStorage(win)) {
    defineProperty(win, "localStorage", { value: redirectProperties(win.localStorage, writes) });
    defineProperty(win, "sessionStorage", { value: redirectProperties(win.sessionStorage, writes) });
  }
  defineProperty(win.Document.prototype, "cookie", { set: doNothing });
}

/**
 * @param {Storage} prototype
 * @param {Writes} writes
 */
function redirectMethods(prototype, writes) {
  wrapMethod(prototype, "getItem", (getItem) => {
    return function (...args) {
      const [key] = args;
      return writes.has(String(key)) ? writes.get(String(key)) : apply(getItem, this, args);
    };
  });

  /** @type {Storage["setItem"]} */
  const setItem = (key, value) => {
    writes.set(String(key), String(value));
  };
  /** @type {Storage["removeItem"]} */
  const removeItem = (key) => {
    writes.set(String(key), null);
  };
  trySet(prototype, "setItem", setItem);
  trySet(prototype, "removeItem", removeItem);
  trySet(prototype, "clear", doNothing);
}

/**
 * Items can also be read and written as properties, as in `localStorage.theme = "dark"`.
 * @param {Storage} storage
 * @param {Writes} writes
 */
function redirectProperties(storage, writes) {
  return new Proxy(storage, {
    get(_storage, key) {
      const value = writes.get(key) ?? storage[/** @type {string} */ (key)];
      // The browser's methods do not work on a proxy.
      return typeof value === "function" ? value.bind(storage) : value;
    },
    set(_storage, key, value) {
      writes.set(key, String(value));
      return true;
    },
    deleteProperty(_storage, key) {
      writes.set(key, null);
      return true;
    },
  });
}

module.exports = { isolateStorage };
