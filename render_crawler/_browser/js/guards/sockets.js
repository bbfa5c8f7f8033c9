// What a page sends over a WebSocket could be a write, and cannot be told from a read.

const config = require("config");
const { apply } = require("natives");
const { wrapMethod } = require("patching");
const { Phase, state } = require("state");

/** @import { PageWindow } from "patching" */

/** @param {PageWindow} win */
function guardSockets(win) {
  wrapMethod(win.WebSocket.prototype, "send", (send) => {
    return function (message) {
      if (!config.readOnly && state.view.phase !== Phase.CLICKING) {
        apply(send, this, [message]);
      }
    };
  });
}

module.exports = { guardSockets };
