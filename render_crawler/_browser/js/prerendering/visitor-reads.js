// Tells a page that sends everybody on from one that may send only some, such as those who have not signed in.

const { String, URL, apply, defineProperty, getOwnPropertyDescriptor, listen } = require("natives");
const { watchMethod } = require("patching");
const { state } = require("state");

/** Routers and themes read these on every page, and no redirect depends on them. */
const ROUTINE_KEY = /router|scroll|theme|colou?r|dark|mui-mode|consent|debug/i;

function watchReadsOfVisitor() {
  const { prerendering } = state;
  const noteRead = () => {
    prerendering.hasReadVisitor = true;
  };
  watchGetter(Document.prototype, "cookie", noteRead);
  watchGetter(Navigator.prototype, "language", noteRead);
  watchGetter(Navigator.prototype, "languages", noteRead);
  watchGetter(window, "cookieStore", noteRead);
  watchGetter(window, "indexedDB", noteRead);
  watchStorageReads(noteRead);
  const firstPath = location.pathname;
  listen(window.navigation, "navigate", (/** @type {NavigateEvent} */ event) => {
    const { origin, pathname } = new URL(event.destination.url);
    if (origin !== location.origin || pathname !== firstPath) {
      prerendering.moveMayDependOnVisitor ??= mayDependOnVisitor();
    }
  });
}

/**
 * A read such as `localStorage.token` calls no method. It shows as an access to the storage that no call follows.
 * @param {() => void} noteRead
 */
function watchStorageReads(noteRead) {
  const { prerendering } = state;
  for (const name of ["localStorage", "sessionStorage"]) {
    watchGetter(window, name, () => prerendering.storageAccesses++);
  }
  for (const method of /** @type {const} */ (["getItem", "setItem", "removeItem"])) {
    watchMethod(Storage.prototype, method, (_storage, [key]) => {
      prerendering.storageAccesses--;
      if (method === "getItem" && !ROUTINE_KEY.test(String(key))) {
        noteRead();
      }
    });
  }
}

function mayDependOnVisitor() {
  const { hasReadVisitor, storageAccesses } = state.prerendering;
  return hasReadVisitor || storageAccesses > 0 || state.view.dataRequests.length > 0;
}

/**
 * @param {object} owner
 * @param {string} name
 * @param {() => void} onRead
 */
function watchGetter(owner, name, onRead) {
  const original = getOwnPropertyDescriptor(owner, name)?.get;
  if (original) {
    defineProperty(owner, name, {
      get() {
        onRead();
        return apply(original, this, []);
      },
    });
  }
}

module.exports = { watchReadsOfVisitor };
