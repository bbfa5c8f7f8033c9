// Tells a page that sends everybody on at once from one that may send only some, such as those who have not signed in.

const { String, URL, listen } = require("natives");
const { watchGetter, watchMethod } = require("patching");
const { state } = require("state");

/** Routers and themes read these on every page, and no redirect depends on them. */
const ROUTINE_KEY = /router|scroll|theme|colou?r|dark|mui-mode|consent|debug/i;
const READING_MS = 500;

function watchReadsOfVisitor() {
  const { prerendering } = state;
  const noteRead = () => {
    prerendering.hasReadVisitor = true;
  };
  watchGetter(Document.prototype, "cookie", noteRead);
  watchGetter(Document.prototype, "referrer", noteRead);
  for (const name of ["language", "languages", "userAgent", "userAgentData", "platform", "maxTouchPoints"]) {
    watchGetter(Navigator.prototype, name, noteRead);
  }
  for (const name of ["cookieStore", "indexedDB", "innerWidth", "outerWidth", "screen"]) {
    watchGetter(window, name, noteRead);
  }
  watchMethod(window, "matchMedia", noteRead);
  for (const method of /** @type {const} */ (["get", "getAll", "has"])) {
    watchMethod(URLSearchParams.prototype, method, noteRead);
  }
  for (const method of /** @type {const} */ (["getFullYear", "getDay", "getHours", "toISOString"])) {
    watchMethod(window.Date.prototype, method, noteRead);
  }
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
  const givesTimeToRead = state.clock.spentMs >= READING_MS;
  return hasReadVisitor || storageAccesses > 0 || state.view.dataRequests.length > 0 || givesTimeToRead;
}

module.exports = { watchReadsOfVisitor };
