// Vue, Angular and Svelte catch an error in starting up, hydration errors among them, and only log it.

const { String } = require("natives");
const { watchMethod } = require("patching");
const { Phase, state } = require("state");
const { shortLine } = require("text");

const MAX_ERRORS = 20;
const MAX_MESSAGE_LENGTH = 300;

function recordConsoleErrors() {
  watchMethod(console, "error", (_console, values) => addError(messageOf(values)));
  watchMethod(console, "warn", (_console, values) => {
    const message = messageOf(values);
    if (/hydrat/i.test(message)) {
      addError(message);
    }
  });
}

/** @param {unknown[]} values */
function messageOf(values) {
  // To turn any other object into text could throw, or run the page's code.
  const readable = values.filter((value) => typeof value === "string" || value instanceof Error);
  return shortLine(readable.map(String).join(" "), MAX_MESSAGE_LENGTH);
}

/** @param {string} message */
function addError(message) {
  const { consoleErrors } = state.prerendering;
  if (state.view.phase === Phase.LOADING && consoleErrors.size < MAX_ERRORS) {
    consoleErrors.add(message || "an error in the console");
  }
}

module.exports = { recordConsoleErrors };
