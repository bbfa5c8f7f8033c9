// Waits for data requests (fetch and XMLHttpRequest), and for the streams that carry their bodies.

const { countRequestOfRunningTimer, isEndlessTimerRunning } = require("clock/fast-forward");
const { startClock } = require("clock/stopping");
const { Math, String, Symbol, WeakMap, apply, realNow } = require("natives");
const { doNothing, watchMethod, wrapMethod } = require("patching");
const { state } = require("state");
const { resolveUrl } = require("urls");
const { TIMEOUT_MS, beginWait, endOnEvent, endWhenSettled } = require("waiting/pending");

/** @import { PageWindow } from "patching" */

const MAX_REPORTED_REQUESTS = 50;
const MAX_URL_LENGTH = 2000;
const MAX_KEY_LENGTH = 300;
const BODY_LENGTH_IN_KEY = 100;
const BODY_LENGTH_COMPARED = 500;
/** The same request this often, one after the other, is polling. */
const MAX_REPEATS = 25;
const XHR_OPENED = 1;
/** A request that follows one of its kind which took this long is taken for a long poll. */
const HELD_MS = 1000;
const NAMED_LONG_POLL = /poll(ing)?\b/i;

// Either the value of a parameter that is a cache buster or a session id (its name is captured, to be kept), or any
// word with a digit in it.
const VARYING_PARTS = /(?<name>[?&](?:t|_|sid)=)[^& ]*|(?<![\w-])[A-Za-z_-]*\d[\w-]*/g;
const TIMESTAMPS = /\d{10,}/g;

/** @param {PageWindow} win */
function waitForRequests(win) {
  waitForFetch(win);
  waitForXhr(win);
  waitForStreams(win);
}

/** @param {PageWindow} win */
function waitForFetch(win) {
  wrapMethod(win, "fetch", (fetch) => {
    return function (...args) {
      const [resource, init] = args;
      const request = /** @type {Partial<Request> | undefined} */ (resource);
      const method = init?.method ?? request?.method ?? "GET";
      const address = request?.url ?? /** @type {string | URL} */ (resource);
      const endWait = beginRequestWait(win, method, address, init?.body);
      return endWhenSettled(apply(fetch, this, args), endWait);
    };
  });
}

/** @param {PageWindow} win */
function waitForXhr(win) {
  /** @type {WeakMap<XMLHttpRequest, { method: string, address: string | URL, isAsync: boolean }>} */
  const opened = new WeakMap();
  watchMethod(win.XMLHttpRequest.prototype, "open", (request, [method, address, isAsync = true]) => {
    opened.set(request, { method, address, isAsync });
  });
  watchMethod(win.XMLHttpRequest.prototype, "send", (request, [body]) => {
    const details = opened.get(request);
    if (request.readyState === XHR_OPENED && details?.isAsync) {
      endOnEvent(request, ["loadend"], beginRequestWait(win, details.method, details.address, body));
    }
  });
}

/**
 * Notes the request, and waits for it unless the page is polling.
 * @param {PageWindow} win
 * @param {string} givenMethod
 * @param {string | URL} address
 * @param {unknown} body
 * @returns {() => void} To be called when the request ends.
 */
function beginRequestWait(win, givenMethod, address, body) {
  const url = resolveUrl(address, win.document.baseURI);
  if (!url) {
    return doNothing;
  }
  const { dataRequests, requestRepeats, heldKeys } = state.view;
  const href = url.href.slice(0, MAX_URL_LENGTH);
  if (dataRequests.length < MAX_REPORTED_REQUESTS) {
    dataRequests.push(href);
  }
  if (isEndlessTimerRunning()) {
    return doNothing;
  }

  const method = String(givenMethod).toUpperCase();
  const bodyStart = typeof body === "string" ? body.slice(0, BODY_LENGTH_COMPARED) : "";
  const key = requestKey(method, url, bodyStart);
  countRequestOfRunningTimer(key);

  const exactRequest = `${key}${url.search.replace(TIMESTAMPS, "")} ${bodyStart}`;
  const repeats = requestRepeats.get(exactRequest) ?? 0;
  if (repeats >= MAX_REPEATS) {
    return doNothing;
  }
  const isLongPoll = heldKeys.has(key);
  const began = realNow();
  const endWait = beginWait({
    what: `${method} ${href}`,
    timeoutMs: TIMEOUT_MS.request,
    key,
    isRequest: true,
    isLongPoll,
  });
  return () => {
    if (realNow() - began >= HELD_MS || NAMED_LONG_POLL.test(key)) {
      heldKeys.add(key);
    }
    // Counted from the start of the request, so that requests which run side by side are not taken for repeats.
    state.view.requestRepeats.set(exactRequest, repeats + 1);
    endWait();
  };
}

/**
 * What makes two requests the same kind of request. One address may serve both queries and a poll, so the words of
 * its parameters count, but not their numbers and ids.
 * @param {string} method
 * @param {URL} url
 * @param {string} body
 */
function requestKey(method, url, body) {
  const parameters = `${url.search} ${body.slice(0, BODY_LENGTH_IN_KEY)}`;
  const words = parameters.replace(VARYING_PARTS, "$<name>");
  return `${method} ${url.origin}${url.pathname}${words}`.slice(0, MAX_KEY_LENGTH).toWellFormed();
}

/**
 * A stream that keeps sending is followed for as long as a request would be waited for.
 * @param {PageWindow} win
 */
function waitForStreams(win) {
  /** @type {WeakMap<object, number>} */
  const firstReadTimes = new WeakMap();
  const key = `stream ${win.origin}`;

  /**
   * @param {Function} read
   * @returns {(this: object, ...args: unknown[]) => unknown}
   */
  function waitForRead(read) {
    return function (...args) {
      // Its chunks come in real time.
      startClock();
      const firstReadTime = firstReadTimes.get(this) ?? realNow();
      firstReadTimes.set(this, firstReadTime);
      const remainingMs = firstReadTime + TIMEOUT_MS.request - realNow();
      const result = apply(read, this, args);
      if (remainingMs <= 0) {
        return endWhenSettled(result, noteOpenStream(key));
      }
      const timeoutMs = Math.min(remainingMs, TIMEOUT_MS.streamChunk);
      return endWhenSettled(result, beginWait({ what: "data from a stream", timeoutMs, key, isStream: true }));
    };
  }

  const stream = win.ReadableStream.prototype;
  wrapMethod(win.ReadableStreamDefaultReader.prototype, "read", waitForRead);
  wrapMethod(stream, "pipeTo", waitForRead);
  wrapMethod(stream, "values", (values) => {
    return function (...args) {
      const iterator = apply(values, this, args);
      wrapMethod(iterator, "next", waitForRead);
      return iterator;
    };
  });
  // `for await` takes the same function under another name.
  stream[/** @type {typeof globalThis.Symbol.asyncIterator} */ (Symbol.asyncIterator)] = stream.values;
}

/**
 * @param {string} key
 * @returns {() => void} To be called when the stream delivers.
 */
function noteOpenStream(key) {
  const read = { key };
  state.waiting.abandoned.add(read);
  return () => state.waiting.abandoned.delete(read);
}

module.exports = { waitForRequests };
