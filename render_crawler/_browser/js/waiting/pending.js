// Work under way that could still add a link. A page is not ready while any is pending.
// Scripts, styles and frames are not here: Python sees those load from outside.

const { Math, Set, listen, realNow, then } = require("natives");
const { state } = require("state");
const { Ending, logWait } = require("waiting/log");

/** How long each kind of work is waited for. */
const TIMEOUT_MS = {
  request: 8000,
  loadEvent: 10000,
  worker: 4000,
  streamChunk: 4000,
  socket: 2000,
  storage: 5000,
  image: 5000,
  viewTransition: 5000,
  lock: 1000,
  portMessage: 1000,
  // For what earlier pages have waited for in vain.
  knownEndless: 750,
};

/** How many turns of the event loop must pass without activity. */
const QUIET_TURNS = 2;
/** A page that keeps scheduling work, as by posting itself messages, is let go after this many turns. */
const MAX_BUSY_TURNS = 2000;

/**
 * @typedef {object} Work
 * @property {string | null} what In plain words, for the log of waits. Null leaves it out.
 * @property {number} timeoutMs
 * @property {string} [key] With a key, waiting in vain is remembered, on this page and on later ones.
 * @property {boolean} [isRequest]
 * @property {boolean} [isLongPoll] True for a request that a complete page keeps open.
 * @property {boolean} [isStream]
 * @property {boolean} [isLocal] True for work that the browser mostly finishes at once, without the network.
 */

/**
 * @typedef {object} Wait
 * @property {string | null} what
 * @property {number} timeoutMs
 * @property {string | null} key
 * @property {boolean} isRequest
 * @property {boolean} isStream
 * @property {boolean} isLocal
 * @property {number} began
 * @property {number | null} linksAtStart Set for a request that may be waited for beyond its timeout.
 */

/** Something was just scheduled to run, so the page is not quiet yet. */
function noteActivity() {
  state.waiting.activity++;
}

/** Something has changed or arrived, and more may follow. */
function noteStir() {
  state.waiting.lastStirredAt = realNow();
}

/**
 * Keeps the page from counting as ready until the work ends or its time runs out.
 * @param {Work} work
 * @returns {() => void} To be called when the work ends. It may be called more than once.
 */
function beginWait({ what, timeoutMs, key, isRequest = false, isLongPoll = false, isStream = false, isLocal = false }) {
  const { waiting } = state;
  /** @type {Wait} */
  const wait = {
    what,
    timeoutMs,
    key: key ?? null,
    isRequest,
    isStream,
    isLocal,
    began: realNow(),
    linksAtStart: null,
  };
  if (key && waiting.unansweredKeys.has(key)) {
    wait.timeoutMs = 0;
  } else if (key && waiting.endlessKeys.has(key)) {
    wait.timeoutMs = Math.min(timeoutMs, TIMEOUT_MS.knownEndless);
  } else if (isRequest && !isLongPoll) {
    wait.linksAtStart = document.links.length;
  }
  waiting.pending.add(wait);
  noteActivity();
  waiting.wakeUp?.();
  return () => finishWait(wait);
}

/** @param {Wait} wait */
function finishWait(wait) {
  if (wait.key) {
    state.view.answeredKeys.add(wait.key);
  }
  state.waiting.abandoned.delete(wait);
  const wasPending = state.waiting.pending.delete(wait);
  if (wasPending) {
    logWait(wait, Ending.FINISHED);
    noteStir();
    noteActivity();
  }
  state.waiting.wakeUp?.();
}

/** @param {Wait} wait */
function giveUpWait(wait) {
  if (wait.key) {
    state.waiting.unansweredKeys.add(wait.key);
  }
  if (wait.isRequest || wait.isStream) {
    state.waiting.abandoned.add(wait);
  }
  state.waiting.pending.delete(wait);
  logWait(wait, Ending.GAVE_UP);
}

/** @param {string[]} keys What earlier pages have waited for in vain. */
function setEndlessKeys(keys) {
  const { waiting } = state;
  waiting.endlessKeys = new Set(keys);
  // Waits that began before this call could not know.
  for (const wait of waiting.pending) {
    if (wait.key && waiting.endlessKeys.has(wait.key)) {
      wait.timeoutMs = TIMEOUT_MS.knownEndless;
      wait.linksAtStart = null;
    }
  }
}

/**
 * @param {Promise<unknown>} promise
 * @param {() => void} endWait
 * @returns {Promise<unknown>} To be given to the page instead, so that a rejection stays unhandled if it was.
 */
function endWhenSettled(promise, endWait) {
  return then(
    promise,
    (value) => {
      endWait();
      return value;
    },
    (error) => {
      endWait();
      throw error;
    },
  );
}

/**
 * @param {EventTarget} target
 * @param {string[]} eventTypes The first of these to arrive ends the wait.
 * @param {() => void} endWait
 */
function endOnEvent(target, eventTypes, endWait) {
  for (const type of eventTypes) {
    listen(target, type, endWait, { once: true });
  }
}

module.exports = {
  MAX_BUSY_TURNS,
  QUIET_TURNS,
  TIMEOUT_MS,
  beginWait,
  endOnEvent,
  endWhenSettled,
  giveUpWait,
  noteActivity,
  noteStir,
  setEndlessKeys,
};
