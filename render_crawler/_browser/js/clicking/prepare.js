// What --click must set up in a window before the page's own scripts run.

const { state } = require("state");

/** @import { PageWindow } from "patching" */

/** @param {PageWindow} win */
function prepareWindow(win) {
  state.windows.add(win);
}

module.exports = { prepareWindow };
