// Workers that outlive the page would answer and make requests where the crawl cannot see them.

const { assign, defineProperty, trySet } = require("natives");

/** @import { PageWindow } from "patching" */

/** @param {Partial<PageWindow>} win */
function disableSharedWorkers(win) {
  delete win.SharedWorker;
}

/**
 * Some apps start only once their service worker is registered, so that seems to succeed.
 * @param {PageWindow} win
 */
function fakeServiceWorkers(win) {
  // Only secure contexts have one.
  const container = win.ServiceWorkerContainer?.prototype;
  if (container) {
    const register = async () => fakeRegistration(win);
    trySet(container, "register", register);
    defineProperty(container, "ready", { get: register });
  }
}

/** @param {PageWindow} win */
function fakeRegistration(win) {
  const resolveToNull = async () => null;
  return assign(new EventTarget(), {
    scope: `${win.origin}/`,
    update: resolveToNull,
    unregister: resolveToNull,
    showNotification: resolveToNull,
    sync: { register: resolveToNull },
    active: assign(new EventTarget(), { state: "activated", postMessage: resolveToNull }),
    pushManager: { getSubscription: resolveToNull, permissionState: async () => "denied" },
  });
}

module.exports = { disableSharedWorkers, fakeServiceWorkers };
