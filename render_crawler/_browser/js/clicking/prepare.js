// What --click must set up in a window before the page's own scripts run.

const { noteGestureListener } = require("clicking/handlers");
const { watchMethod } = require("patching");

/** @import { PageWindow } from "patching" */

/** @param {PageWindow} win */
function prepareWindow(win) {
  watchMethod(win.EventTarget.prototype, "addEventListener", (target, [type, listener]) => {
    // There is no target when it is called as a global function.
    noteGestureListener(target ?? win, type, listener);
  });
}

module.exports = { prepareWindow };
