// The part of the state that storage.js keeps.

/** @typedef {[key: string, value: string][]} Items */

class StorageUse {
  /** @type {{ local: Items, session: Items }} What Python knows the page to have. */
  known = { local: [], session: [] };
  wroteCookies = false;
  /** True if it may have written to IndexedDB, by itself or through a worker. */
  wroteDatabases = false;
  /** True if it has used a store that is never passed on, such as the Cache API. */
  usedOtherStores = false;
}

module.exports = { StorageUse };
