// The part of the state that storage.js keeps.

class StorageUse {
  wroteCookies = false;
}

module.exports = { StorageUse };
