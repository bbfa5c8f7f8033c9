// Workers that outlive the page would answer and make requests where a fast tab cannot see them.

const { apply, assign, defineProperty, trySet } = require("natives");
const { wrapMethod } = require("patching");
const { Doubt, noteDoubt, noteLastingDoubt } = require("stand-ins/doubts");

/** @import { PageWindow } from "patching" */

const { EventTarget, MessageChannel } = window;
const entriesOfType = window.performance.getEntriesByType.bind(window.performance);

/** How a server answers a request that is not meant for it. A worker that only keeps a cache makes none such. */
const UNKNOWN_REQUEST_STATUSES = [404, 405, 501];

/** Its port never answers. */
class FakeSharedWorker extends EventTarget {
  port = new MessageChannel().port1;

  constructor() {
    super();
    noteLastingDoubt(Doubt.SHARED_WORKER);
  }
}

/** @param {PageWindow} win */
function fakeSharedWorkers(win) {
  trySet(win, "SharedWorker", FakeSharedWorker);
}

/**
 * Some apps start only once their service worker is registered, so that seems to succeed.
 * @param {PageWindow} win
 */
function fakeServiceWorkers(win) {
  // Only secure contexts have one.
  const container = win.ServiceWorkerContainer?.prototype;
  if (!container) {
    return;
  }
  trySet(container, "register", async () => {
    noteLastingDoubt(Doubt.SERVICE_WORKER);
    noteLastingDoubt(Doubt.SERVICE_WORKER_REQUEST, hasUnknownRequest);
    watchFetches(win);
    return fakeRegistration(win);
  });
  defineProperty(container, "ready", { get: async () => fakeRegistration(win) });
}

function hasUnknownRequest() {
  const entries = /** @type {PerformanceResourceTiming[]} */ (entriesOfType("resource"));
  // The browser's own request for an icon is of the type "other".
  return entries.some(
    (entry) => entry.initiatorType !== "other" && UNKNOWN_REQUEST_STATUSES.includes(entry.responseStatus),
  );
}

/**
 * The browser lists a request only once its body has been read, which that of an error seldom is.
 * @param {PageWindow} win
 */
function watchFetches(win) {
  wrapMethod(win, "fetch", (fetch) => {
    return async function (...args) {
      const response = await apply(fetch, this, args);
      if (UNKNOWN_REQUEST_STATUSES.includes(response.status)) {
        noteDoubt(Doubt.SERVICE_WORKER_REQUEST);
      }
      return response;
    };
  });
}

/** @param {PageWindow} win */
function fakeRegistration(win) {
  const resolveToNull = async () => null;
  return assign(new EventTarget(), {
    scope: `${win.origin}/`,
    installing: null,
    waiting: null,
    active: assign(new EventTarget(), { state: "activated", scriptURL: "", postMessage: resolveToNull }),
    update: resolveToNull,
    unregister: resolveToNull,
    showNotification: resolveToNull,
    getNotifications: async () => [],
    sync: { register: resolveToNull },
    pushManager: { getSubscription: resolveToNull, permissionState: async () => "denied" },
  });
}

module.exports = { fakeServiceWorkers, fakeSharedWorkers };
