// Waits for the work that the browser does for a page in another thread or process.

const { NEVER_MS } = require("clock/timer");
const config = require("config");
const { String, apply, entries, listen, then } = require("natives");
const { doNothing, wrapMethod } = require("patching");
const { TIMEOUT_MS, beginWait, endOnEvent, endWhenSettled } = require("waiting/pending");

/** @import { PageWindow } from "patching" */

/** @typedef {Record<string, (...args: unknown[]) => unknown>} Methods */

const BODY_READERS = ["json", "text", "arrayBuffer", "blob", "bytes", "formData"];
/** The methods that return a promise, by class. A browser need not have them all. */
const PROMISE_METHODS = {
  Response: BODY_READERS,
  Blob: BODY_READERS,
  SubtleCrypto: [
    "digest",
    "decrypt",
    "encrypt",
    "sign",
    "verify",
    "importKey",
    "generateKey",
    "deriveKey",
    "deriveBits",
  ],
  CacheStorage: ["open", "match", "has", "keys"],
  Cache: ["match", "matchAll", "put", "add", "addAll", "keys"],
  CookieStore: ["get", "getAll", "set"],
  StorageManager: ["estimate", "getDirectory", "persisted"],
  Permissions: ["query"],
  IDBFactory: ["databases"],
  HTMLImageElement: ["decode"],
  FontFace: ["load"],
  FontFaceSet: ["load"],
  Scheduler: ["postTask", "yield"],
  BaseAudioContext: ["decodeAudioData"],
  OfflineAudioContext: ["startRendering"],
  Worklet: ["addModule"],
  OffscreenCanvas: ["convertToBlob"],
  FileSystemDirectoryHandle: ["getFileHandle", "getDirectoryHandle"],
  FileSystemFileHandle: ["getFile"],
};
const WEB_ASSEMBLY_FUNCTIONS = /** @type {const} */ ([
  "compile",
  "compileStreaming",
  "instantiate",
  "instantiateStreaming",
]);
const FILE_READER_METHODS = /** @type {const} */ (["readAsText", "readAsDataURL", "readAsArrayBuffer"]);
const MAX_LOCK_NAME_LENGTH = 100;

/** @param {PageWindow} win */
function waitForBrowserApis(win) {
  waitForPromises(win);
  waitForStorage(win);
  waitForLocks(win);
  waitForCanvasBlobs(win);
  waitForViewTransitions(win);
}

/** @param {PageWindow} win */
function waitForPromises(win) {
  const classes = /** @type {Record<string, { prototype: Methods } | undefined>} */ (/** @type {unknown} */ (win));
  for (const [className, methods] of entries(PROMISE_METHODS)) {
    const prototype = classes[className]?.prototype;
    for (const method of methods) {
      wrapMethod(prototype, method, (original) => waitingForPromise(original, className));
    }
  }
  for (const name of WEB_ASSEMBLY_FUNCTIONS) {
    wrapMethod(win.WebAssembly, name, (original) => waitingForPromise(original, "WebAssembly"));
  }
  wrapMethod(win, "createImageBitmap", (original) => waitingForPromise(original, "ImageBitmap"));
}

/**
 * @param {Function} original Returns a promise.
 * @param {string} apiName
 * @returns {(this: unknown, ...args: unknown[]) => unknown}
 */
function waitingForPromise(original, apiName) {
  return function (...args) {
    const promise = apply(original, this, args);
    const what = config.logsWaits ? describeCall(apiName, original.name, this) : apiName;
    return endWhenSettled(promise, beginWait({ what, timeoutMs: TIMEOUT_MS.request, isLocal: true }));
  };
}

/**
 * @param {string} apiName
 * @param {string} methodName
 * @param {unknown} target
 */
function describeCall(apiName, methodName, target) {
  const url = apiName === "Response" ? /** @type {Response | undefined} */ (target)?.url : "";
  return url ? `the response body of ${url}` : `${apiName}.${methodName}()`;
}

/** @param {PageWindow} win */
function waitForStorage(win) {
  for (const method of /** @type {const} */ (["open", "deleteDatabase"])) {
    wrapMethod(win.IDBFactory.prototype, method, (original) =>
      waitingForEvent(original, "IndexedDB", ["success", "error", "blocked"]),
    );
  }
  wrapMethod(win.IDBDatabase.prototype, "transaction", (original) =>
    waitingForEvent(original, "IndexedDB", ["complete", "abort"]),
  );
  for (const method of FILE_READER_METHODS) {
    wrapMethod(win.FileReader.prototype, method, (original) => waitingForEvent(original, "FileReader", ["loadend"]));
  }
}

/**
 * @param {Function} original Reports its end by an event: on what it returns, or else on its own object.
 * @param {string} what
 * @param {string[]} eventTypes
 * @returns {(this: unknown, ...args: unknown[]) => unknown}
 */
function waitingForEvent(original, what, eventTypes) {
  return function (...args) {
    const result = apply(original, this, args);
    endOnEvent(result ?? this, eventTypes, beginWait({ what, timeoutMs: TIMEOUT_MS.storage }));
    return result;
  };
}

/**
 * Waits only until a lock is granted: a page that elects a leader among its tabs keeps the lock for good.
 * @param {PageWindow} win
 */
function waitForLocks(win) {
  wrapMethod(win.LockManager?.prototype, "request", (request) => {
    return function (...args) {
      // The callback comes last, with or without options before it.
      const callback = /** @type {(lock: Lock | null) => unknown} */ (args.pop());
      const [name] = args;
      const key = `lock ${String(name).slice(0, MAX_LOCK_NAME_LENGTH)}`;
      const endWait = beginWait({ what: `the ${key}`, timeoutMs: TIMEOUT_MS.lock, key });

      /** @param {Lock | null} lock */
      function onGranted(lock) {
        endWait();
        return callback(lock);
      }

      return apply(request, this, [...args, onGranted]);
    };
  });
}

/** @param {PageWindow} win */
function waitForCanvasBlobs(win) {
  wrapMethod(win.HTMLCanvasElement.prototype, "toBlob", (toBlob) => {
    return function (callback, ...rest) {
      /** @param {Blob | null} blob */
      function onEncoded(blob) {
        endWait();
        callback(blob);
      }

      // First, since it throws for a canvas that holds a picture from another origin.
      apply(toBlob, this, [onEncoded, ...rest]);
      const endWait = beginWait({ what: "a canvas to be encoded", timeoutMs: TIMEOUT_MS.image });
    };
  });
}

/** @param {PageWindow} win */
function waitForViewTransitions(win) {
  wrapMethod(win.Document.prototype, "startViewTransition", (start) => {
    return function (...args) {
      const transition = apply(start, this, args);
      const endWait = beginWait({ what: "a view transition", timeoutMs: TIMEOUT_MS.viewTransition });
      then(transition.updateCallbackDone, endWait, endWait);
      // In a hidden tab the animation is skipped, which is no error of the page's.
      then(transition.ready, undefined, doNothing);
      return transition;
    };
  });
}

/** @param {PageWindow} win */
function waitForLoadEvents(win) {
  // A frame's first, empty document never reports that it has loaded.
  if (win.document.readyState === "complete" || win.location.href === "about:blank") {
    return;
  }
  const isTop = win === window;
  if (isTop) {
    const endWait = beginWait({ what: "the DOMContentLoaded event", timeoutMs: NEVER_MS });
    endOnEvent(win.document, ["DOMContentLoaded"], endWait);
    endWhenComplete(win.document, endWait);
  }
  const what = isTop ? "the load event" : `the load event of the frame ${win.location.href}`;
  const endLoadWait = beginWait({ what, timeoutMs: TIMEOUT_MS.loadEvent, key: `load ${win.location.origin}` });
  endOnEvent(win, ["load"], endLoadWait);
  endWhenComplete(win.document, endLoadWait);
}

/**
 * A document whose parsing is broken off, by `stop()` or by a form, becomes complete without either event.
 * @param {Document} document
 * @param {() => void} endWait
 */
function endWhenComplete(document, endWait) {
  listen(document, "readystatechange", () => document.readyState === "complete" && endWait());
}

module.exports = { waitForBrowserApis, waitForLoadEvents };
