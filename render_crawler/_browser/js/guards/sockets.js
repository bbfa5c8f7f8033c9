// What a page sends over a socket could be a write, and can seldom be told from a read.

const config = require("config");
const { guardWorkerSockets } = require("guards/worker-sockets");
const { apply } = require("natives");
const { wrapMethod } = require("patching");
const { Phase, state } = require("state");

/** @import { PageWindow } from "patching" */

const { parse } = window.JSON;

const SOCKET_IO_ADDRESS = /[?&]EIO=/;
// Its ping, pong, upgrade and connect. An event, which is what an app sends, begins with 42.
const SOCKET_IO_UPKEEP = /^([23](probe)?|5|40.*)$/;
const GRAPHQL_UPKEEP = ["connection_init", "ping", "pong", "complete", "stop"];
const GRAPHQL_MUTATION = /\bmutation\b/;

/** @param {PageWindow} win */
function guardSockets(win) {
  wrapMethod(win.WebSocket.prototype, "send", (send) => {
    return function (message) {
      if (!holdsWritesBack() || onlyReads(this, message)) {
        apply(send, this, [message]);
      } else {
        state.view.clicking.heldMessages++;
      }
    };
  });
  if (config.readOnly) {
    guardWorkerSockets(win);
    // A page that finds none of these falls back on a WebSocket or on requests.
    for (const name of ["WebSocketStream", "WebTransport", "RTCPeerConnection", "webkitRTCPeerConnection"]) {
      delete (/** @type {Record<string, unknown>} */ (/** @type {unknown} */ (win))[name]);
    }
  }
}

function holdsWritesBack() {
  return config.readOnly || state.view.phase === Phase.CLICKING;
}

/**
 * @param {WebSocket} socket
 * @param {unknown} message
 */
function onlyReads(socket, message) {
  if (typeof message !== "string") {
    return false;
  }
  if (SOCKET_IO_ADDRESS.test(socket.url)) {
    return SOCKET_IO_UPKEEP.test(message);
  }
  return socket.protocol.startsWith("graphql") && isGraphqlRead(message);
}

/** @param {string} message */
function isGraphqlRead(message) {
  try {
    const { type, payload } = parse(message);
    const query = payload?.query;
    return (
      GRAPHQL_UPKEEP.includes(type) || (typeof query === "string" && query !== "" && !GRAPHQL_MUTATION.test(query))
    );
  } catch {
    return false;
  }
}

module.exports = { guardSockets };
