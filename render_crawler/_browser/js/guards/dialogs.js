const { watchConfirmingListeners } = require("dom/link-marks");
const { doNothing } = require("patching");
const { Phase, state } = require("state");

/** @import { PageWindow } from "patching" */

/**
 * Saying yes lets a loading page past a question such as "Are you over 18?". After a click it could agree to anything.
 * @param {PageWindow} win
 */
function answerDialogs(win) {
  const isLoading = () => state.view.phase === Phase.LOADING;
  win.alert = doNothing;
  win.print = doNothing;
  win.confirm = isLoading;
  win.prompt = (_message, suggestion) => (isLoading() ? (suggestion ?? "") : null);
  watchConfirmingListeners(win);
}

module.exports = { answerDialogs };
