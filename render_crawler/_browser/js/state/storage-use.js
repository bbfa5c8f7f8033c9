// The part of the state that storage.js keeps.

const config = require("config");

/** @typedef {[key: string, value: string][]} Items */

class StorageUse {
  /** @type {{ local: Items, session: Items }} What Python knows the page to have. */
  known = { local: [], session: [] };
  /** In plain mode, a service worker or a frame from another origin may write unseen. */
  wroteCookies = config.plain;
  /** True if it may have written to IndexedDB, by itself or through a worker. */
  wroteDatabases = config.plain;
  /** True if it has used a store that is never passed on, such as the Cache API. */
  usedOtherStores = false;
}

module.exports = { StorageUse };
