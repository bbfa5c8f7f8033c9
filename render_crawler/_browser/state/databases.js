// Saves and restores an origin's IndexedDB databases, in the form that Playwright's state files have.
// It runs in an isolated world, where no script of the page has changed any builtin.

/* exported saveDatabases, restoreDatabases */

/**
 * @typedef {{ keyPath?: string, keyPathArray?: string[] }} KeyPath
 * @typedef {KeyPath & { name: string, unique: boolean, multiEntry: boolean }} SavedIndex
 * @typedef {{ key?: any, keyEncoded?: any, value?: any, valueEncoded?: any }} SavedRecord
 * @typedef {{ indexes?: SavedIndex[], records?: SavedRecord[] }} Contents
 * @typedef {KeyPath & Contents & { name: string, autoIncrement: boolean }} SavedStore
 * @typedef {{ name: string, version: number, stores: SavedStore[] }} SavedDatabase
 * @typedef {{ encode: (value: unknown) => Promise<unknown>, decode: (encoded: any) => any }} Codec
 */

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });
}

/**
 * A database that is too large, or holds what cannot leave the browser, such as a key, is given as null.
 * @param {Codec} codec
 * @param {number} maxLength
 * @returns {Promise<Record<string, string | null>>} JSON by name.
 */
async function saveDatabases(codec, maxLength) {
  /** @type {Record<string, string | null>} */
  const saved = {};
  for (const { name = "" } of await indexedDB.databases()) {
    const database = await resultOf(indexedDB.open(name));
    try {
      saved[name] = await saveDatabase(database, codec, maxLength);
    } catch {
      saved[name] = null;
    }
    database.close();
  }
  return saved;
}

/**
 * @param {IDBDatabase} database
 * @param {Codec} codec
 * @param {number} maxLength
 */
async function saveDatabase(database, codec, maxLength) {
  const stores = [];
  let length = 0;
  for (const name of database.objectStoreNames) {
    const store = database.transaction(name).objectStore(name);
    const indexes = [...store.indexNames].map((indexName) => saveIndex(store.index(indexName)));
    const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
    const records = [];
    for (const [position, value] of values.entries()) {
      const keyEncoded = store.keyPath === null ? await codec.encode(keys[position]) : undefined;
      const record = { keyEncoded, valueEncoded: await codec.encode(value) };
      records.push(record);
      length += JSON.stringify(record).length;
      if (length > maxLength) {
        return null;
      }
    }
    stores.push({ name, autoIncrement: store.autoIncrement, ...saveKeyPath(store), indexes, records });
  }
  return JSON.stringify({ name: database.name, version: database.version, stores });
}

/** @param {IDBIndex} index */
function saveIndex(index) {
  return { name: index.name, unique: index.unique, multiEntry: index.multiEntry, ...saveKeyPath(index) };
}

/** @param {IDBIndex | IDBObjectStore} owner */
function saveKeyPath({ keyPath }) {
  return Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };
}

/**
 * The origin must have none of them yet.
 * @param {Codec} codec
 * @param {string[]} databases As JSON.
 */
async function restoreDatabases(codec, databases) {
  for (const text of databases) {
    const { name, version, stores } = /** @type {SavedDatabase} */ (JSON.parse(text));
    const opening = indexedDB.open(name, version);
    opening.addEventListener("upgradeneeded", () => {
      for (const store of stores) {
        restoreStore(opening.result, store, codec);
      }
    });
    const database = await resultOf(opening);
    database.close();
  }
}

/**
 * @param {IDBDatabase} database
 * @param {SavedStore} saved
 * @param {Codec} codec
 */
function restoreStore(database, saved, codec) {
  const keyPath = saved.keyPathArray ?? saved.keyPath;
  const store = database.createObjectStore(saved.name, { autoIncrement: saved.autoIncrement, keyPath });
  for (const index of saved.indexes ?? []) {
    store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? "", index);
  }
  for (const record of saved.records ?? []) {
    const value = "value" in record ? record.value : codec.decode(record.valueEncoded);
    const key = "key" in record ? record.key : codec.decode(record.keyEncoded);
    store.put(value, key);
  }
}
