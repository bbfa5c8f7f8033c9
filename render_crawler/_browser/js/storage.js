// Gives a page the web storage that it should start with, and notices what it writes anywhere.

const config = require("config");
const { Map, defineProperty, unboundGetter, unboundSetter } = require("natives");
const { watchConstructor, watchMethod } = require("patching");
const { Phase, state } = require("state");

/** @import { PageWindow } from "patching" */
/** @import { Items } from "state/storage-use" */

const localStorageOf = unboundGetter(window, "localStorage");
const sessionStorageOf = unboundGetter(window, "sessionStorage");
const countItems = unboundGetter(Storage.prototype, "length");
const { clear, getItem, key: keyAt, setItem } = Storage.prototype;

/**
 * Python asks for the cookies and the databases only after a page that may have changed them.
 * @param {PageWindow} win
 */
function watchStorage(win) {
  const setCookie = unboundSetter(win.Document.prototype, "cookie");
  defineProperty(win.Document.prototype, "cookie", {
    /** @this {Document} */
    set(line) {
      // The tab may already hold the cookies of its next page.
      if (state.view.phase !== Phase.FINISHED) {
        noteCookieWrite();
        setCookie(this, line);
      }
    },
  });
  watchMethod(win.CookieStore?.prototype, "set", noteCookieWrite);
  watchMethod(win.CookieStore?.prototype, "delete", noteCookieWrite);

  // Opening a database may create it.
  watchMethod(win.IDBFactory.prototype, "open", noteDatabaseWrite);
  watchMethod(win.IDBFactory.prototype, "deleteDatabase", noteDatabaseWrite);
  watchMethod(win.IDBDatabase.prototype, "transaction", (_database, [, mode]) => {
    state.storage.wroteDatabases ||= mode === "readwrite";
  });
  watchConstructor(win, "Worker", () => {
    // What a worker and its requests write cannot be seen from here.
    noteCookieWrite();
    noteDatabaseWrite();
    noteOtherStore();
  });
  watchMethod(win.CacheStorage?.prototype, "open", noteOtherStore);
  watchMethod(win.StorageManager?.prototype, "getDirectory", noteOtherStore);
}

function noteCookieWrite() {
  state.storage.wroteCookies = true;
}

function noteDatabaseWrite() {
  state.storage.wroteDatabases = true;
}

function noteOtherStore() {
  state.storage.usedOtherStores = true;
}

/**
 * A sandboxed document has an opaque origin, and throws when asked for its storage.
 * @param {PageWindow} win
 */
function hasStorage(win) {
  return win.origin !== "null";
}

/**
 * Replaces whatever the tab's earlier pages have left.
 * @param {{ local: Items, session: Items }} wanted
 */
function replaceStorage(wanted) {
  if (hasStorage(window)) {
    replaceItems(localStorageOf(window), wanted.local);
    replaceItems(sessionStorageOf(window), wanted.session);
    state.storage.known = wanted;
  }
}

/**
 * @param {Storage} storage
 * @param {Items} items
 */
function replaceItems(storage, items) {
  if (holdsExactly(storage, items)) {
    return;
  }
  clear.call(storage);
  for (const [key, value] of items) {
    setItem.call(storage, key, value);
  }
}

/**
 * @param {Storage} storage
 * @param {Items} items
 */
function holdsExactly(storage, items) {
  return countItems(storage) === items.length && items.every(([key, value]) => getItem.call(storage, key) === value);
}

/** Items can be written as properties too, so only comparing them shows a change. */
function webStorageHasChanged() {
  if (!hasStorage(window)) {
    return false;
  }
  const { local, session } = state.storage.known;
  return !holdsExactly(localStorageOf(window), local) || !holdsExactly(sessionStorageOf(window), session);
}

/** True if the page's scripts may have changed its cookies or storage. */
function mayHaveWrittenState() {
  const { wroteCookies, wroteDatabases, usedOtherStores } = state.storage;
  return wroteCookies || wroteDatabases || usedOtherStores || webStorageHasChanged();
}

/** @param {Storage} storage */
function itemsOf(storage) {
  /** @type {Map<string, string>} */
  const items = new Map();
  for (let index = 0; index < countItems(storage); index++) {
    const key = keyAt.call(storage, index) ?? "";
    items.set(key, getItem.call(storage, key) ?? "");
  }
  return [...items];
}

/** What has been written since the last call. The web storage is null if it is as Python knows it. */
function takeWrites() {
  const { storage } = state;
  const hasChanged = webStorageHasChanged();
  if (hasChanged) {
    storage.known = { local: itemsOf(localStorageOf(window)), session: itemsOf(sessionStorageOf(window)) };
  }
  const writes = {
    webStorage: hasChanged ? wellFormedItems(storage.known) : null,
    cookies: storage.wroteCookies,
    databases: storage.wroteDatabases && hasStorage(window),
    otherStores: storage.usedOtherStores,
  };
  storage.wroteCookies = config.plain;
  storage.wroteDatabases = config.plain;
  storage.usedOtherStores = false;
  return writes;
}

/**
 * An item with lone surrogates, as some compressors make them, cannot be sent. It is left out rather than damaged.
 * @param {{ local: Items, session: Items }} areas
 */
function wellFormedItems({ local, session }) {
  /** @param {Items[number]} item */
  const isWellFormed = ([key, value]) => key.isWellFormed() && value.isWellFormed();
  return { local: local.filter(isWellFormed), session: session.filter(isWellFormed) };
}

/** What Python can call here, by name. */
const STORAGE_CALLS = { replaceStorage, takeWrites };

module.exports = { STORAGE_CALLS, mayHaveWrittenState, watchStorage };
