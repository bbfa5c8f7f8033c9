// Frameworks catch a crash in a view and hand it to console.error, so that no "error" event tells of it.

const { MAX_ERRORS, MAX_MESSAGE_LENGTH, MAX_SOURCE_LENGTH, whereThrown } = require("errors");
const { Map, Proxy, apply, getOwnPropertyDescriptor, getPrototypeOf, trySet } = require("natives");
const { Phase, state } = require("state");
const { shortLine } = require("text");

/**
 * What the browser throws at a mistake in the code, by prototype. Other errors, and subclasses, are made on purpose.
 * @type {Map<object | null, string>}
 */
const NAMES_OF_MISTAKES = new Map([
  [TypeError.prototype, "TypeError"],
  [ReferenceError.prototype, "ReferenceError"],
  [RangeError.prototype, "RangeError"],
]);
// The browser also throws a TypeError when it cannot get a file.
const FAILED_DOWNLOAD =
  /^Failed to (fetch|resolve module|(register|update) a ServiceWorker)|^network error|on '(Cache|WebAssembly)'/;
const NATIVE_STACK_GETTER = getOwnPropertyDescriptor(new Error(), "stack")?.get;
// A long message is cut at another place after "Uncaught".
const LENGTH_COMPARED = 200;

function recordCaughtErrors() {
  // Unlike a wrapping function, a proxy keeps the name, the length and the look of native code.
  const watched = new Proxy(console.error, {
    apply(original, target, values) {
      if (state.view.phase === Phase.LOADING) {
        noteMistakesAmong(values);
      }
      return apply(original, target, values);
    },
  });
  trySet(console, "error", watched);
}

/** @param {unknown[]} values */
function noteMistakesAmong(values) {
  try {
    for (const value of values) {
      if (typeof value === "object" && value !== null) {
        noteIfMistake(value);
      }
    }
  } catch {
    // A revoked proxy throws at any look, and to log one must not.
  }
}

/** @param {object} error */
function noteIfMistake(error) {
  const name = NAMES_OF_MISTAKES.get(getPrototypeOf(error));
  if (!name || !hasNativeStack(error)) {
    return;
  }
  const message = getOwnPropertyDescriptor(error, "message")?.value;
  if (typeof message !== "string" || FAILED_DOWNLOAD.test(message)) {
    return;
  }
  const { caughtErrors } = state.view;
  const line = shortLine(`${name}: ${message}`, MAX_MESSAGE_LENGTH);
  const source = whereThrown(error);
  if (source && caughtErrors.size < MAX_ERRORS && !caughtErrors.has(line)) {
    caughtErrors.set(line, shortLine(source, MAX_SOURCE_LENGTH));
  }
}

/**
 * Pages put a getter there to learn whether somebody watches the console.
 * @param {object} error
 */
function hasNativeStack(error) {
  const getter = getOwnPropertyDescriptor(error, "stack")?.get;
  return getter === undefined || getter === NATIVE_STACK_GETTER;
}

/** Pairs of a message and where it was thrown. An error that was both logged and left uncaught is not among them. */
function reportCaughtErrors() {
  const { caughtErrors, errors } = state.view;
  const uncaught = [...errors.keys()].join("\n");
  const onlyLogged = [...caughtErrors].filter(([line]) => !uncaught.includes(line.slice(0, LENGTH_COMPARED)));
  return onlyLogged.map(([line, source]) => [`Caught ${line}`, source]);
}

module.exports = { recordCaughtErrors, reportCaughtErrors };
