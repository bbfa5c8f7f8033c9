// Records the errors that a page's scripts leave uncaught while it loads.

const { listen } = require("natives");
const { Phase, state } = require("state");
const { shortLine } = require("text");

const MAX_ERRORS = 20;
const MAX_MESSAGE_LENGTH = 300;
// The browser's notice that it has put off an observer's call until the next frame, which does no harm.
const RESIZE_LOOP_NOTICE = /^ResizeObserver loop/;

function recordErrors() {
  listen(window, "error", onError);
  listen(window, "unhandledrejection", onUnhandledRejection);
}

/** @param {ErrorEvent} event */
function onError({ message, error }) {
  // For a DOMException that is passed to reportError(), as React does, the browser has only this word.
  if (message === "Uncaught") {
    addError(`Uncaught ${error}`);
  } else if (message && !RESIZE_LOOP_NOTICE.test(message)) {
    addError(message);
  }
}

/** @param {PromiseRejectionEvent} event */
function onUnhandledRejection({ reason }) {
  if (reason?.name !== "AbortError") {
    addError(`Uncaught (in promise) ${reason}`);
  }
}

/** @param {string} message */
function addError(message) {
  const { phase, errors } = state.view;
  if (phase === Phase.LOADING && errors.size < MAX_ERRORS) {
    errors.add(shortLine(message, MAX_MESSAGE_LENGTH));
  }
}

module.exports = { addError, recordErrors };
