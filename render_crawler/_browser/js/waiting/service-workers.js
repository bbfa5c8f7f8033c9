// Waits for service workers, which only plain mode runs: until one is active, and for its replies.

const { addError } = require("errors");
const { Set, apply, listen, then } = require("natives");
const { watchMethod, wrapMethod } = require("patching");
const { state } = require("state");
const { TIMEOUT_MS, beginWait, endWhenSettled } = require("waiting/pending");

/** @import { PageWindow } from "patching" */

const FINAL_STATES = new Set(["activated", "redundant"]);
/** Many messages to a service worker are orders, which get no reply. */
const REPLY_TIMEOUT_MS = 1000;
/** All that the browser says of a script that the crawl's own rules have refused, which is no fault of the page. */
const NO_REASON = "An unknown error occurred";

/** @param {PageWindow} win */
function waitForServiceWorkers(win) {
  // Only secure contexts have them.
  if (!win.ServiceWorkerContainer) {
    return;
  }
  wrapMethod(win.ServiceWorkerContainer.prototype, "register", (register) => {
    return function (...args) {
      state.waiting.usesServiceWorker = true;
      const registering = then(apply(register, this, args), waitForActivation, reportFailure);
      return endWhenSettled(registering, beginWait({ what: "a service worker", timeoutMs: TIMEOUT_MS.request }));
    };
  });
  watchMethod(win.ServiceWorker.prototype, "postMessage", (worker) => {
    const key = `reply from ${worker.scriptURL}`;
    const endWait = beginWait({ what: `a ${key}`, timeoutMs: REPLY_TIMEOUT_MS, key });
    listen(win.navigator.serviceWorker, "message", endWait, { once: true });
  });
}

/**
 * Most pages catch this error, and Python does not see the request for a service worker's script.
 * @param {unknown} error
 * @returns {never}
 */
function reportFailure(error) {
  const { message } = /** @type {Error} */ (error);
  if (!message.includes(NO_REASON)) {
    addError(message);
  }
  throw error;
}

/** @param {ServiceWorkerRegistration} registration */
function waitForActivation(registration) {
  const worker = registration.active ?? registration.installing ?? registration.waiting;
  if (worker && !FINAL_STATES.has(worker.state)) {
    const key = `activation of ${worker.scriptURL}`;
    const endWait = beginWait({ what: `the ${key}`, timeoutMs: TIMEOUT_MS.request, key });
    listen(worker, "statechange", () => FINAL_STATES.has(worker.state) && endWait());
  }
  return registration;
}

module.exports = { waitForServiceWorkers };
