// Records the errors that a page's scripts leave uncaught while it loads.

const { addLastingListener } = require("dom/lasting-listeners");
const { Phase, state } = require("state");
const { shortLine } = require("text");

const MAX_ERRORS = 20;
const MAX_MESSAGE_LENGTH = 300;
const MAX_SOURCE_LENGTH = 1000;
const MAX_STACK_LENGTH = 5000;
const STACK_FRAME = /^ +at [^\n]*?(https?:\/\/\S+?:\d+:\d+)/m;
// The browser's notice that it has put off an observer's call until the next frame, which does no harm.
const RESIZE_LOOP_NOTICE = /^ResizeObserver loop/;

function recordErrors() {
  addLastingListener(window, "error", onError);
  addLastingListener(window, "unhandledrejection", onUnhandledRejection);
}

/** @param {ErrorEvent} event */
function onError({ message, error, filename, lineno, colno }) {
  const source = whereThrown(error) || (filename?.startsWith("http") ? `${filename}:${lineno}:${colno}` : "");
  // For a DOMException that is passed to reportError(), as React does, the browser has only this word.
  if (message === "Uncaught") {
    addError(`Uncaught ${error}`, source);
  } else if (message && !RESIZE_LOOP_NOTICE.test(message)) {
    addError(message, source);
  }
}

/** @param {PromiseRejectionEvent} event */
function onUnhandledRejection({ reason }) {
  if (reason?.name !== "AbortError") {
    addError(`Uncaught (in promise) ${reason}`, whereThrown(reason));
  }
}

/**
 * The file, line and column of the innermost call in one of the page's own scripts.
 * @param {{ stack?: unknown } | null | undefined} error Anything can be thrown.
 */
function whereThrown(error) {
  const stack = error?.stack;
  return (typeof stack === "string" && STACK_FRAME.exec(stack.slice(0, MAX_STACK_LENGTH))?.[1]) || "";
}

/** @param {string} message */
function addError(message, source = "") {
  const { phase, errors } = state.view;
  const line = shortLine(message, MAX_MESSAGE_LENGTH);
  if (phase === Phase.LOADING && errors.size < MAX_ERRORS && !errors.has(line)) {
    errors.set(line, shortLine(source, MAX_SOURCE_LENGTH));
  }
}

module.exports = { MAX_ERRORS, MAX_MESSAGE_LENGTH, MAX_SOURCE_LENGTH, addError, recordErrors, whereThrown };
