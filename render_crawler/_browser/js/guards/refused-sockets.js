// The browser does not let Python intercept a WebSocket, so those that must not open are refused here.

const config = require("config");
const { Proxy, construct } = require("natives");
const { isTracker } = require("stand-ins/trackers");
const { resolveUrl } = require("urls");

/** @import { PageWindow } from "patching" */

/** Browsers refuse to connect to this port, before they look the host up. */
const FORBIDDEN_PORT = "1";

/**
 * Those of session recorders, and with --as all that the bot would not open.
 * @param {PageWindow} win
 */
function refuseSockets(win) {
  win.WebSocket = new Proxy(win.WebSocket, {
    construct(target, args, newTarget) {
      const [address, ...rest] = args;
      const url = resolveUrl(address, win.document.baseURI);
      if (!url || !(config.refusesSockets || isTracker(url))) {
        return construct(target, args, newTarget);
      }
      url.port = FORBIDDEN_PORT;
      return construct(target, [url, ...rest], newTarget);
    },
  });
  win.WebSocket.prototype.constructor = win.WebSocket;
}

module.exports = { refuseSockets };
