// Waits for messages from workers, sockets, event streams and message ports.

const { startClock } = require("clock/stopping");
const config = require("config");
const { contentSize } = require("dom/content");
const { addLastingListener } = require("dom/lasting-listeners");
const { String, URL, WeakMap, listen, realNow } = require("natives");
const { doNothing, watchConstructor, watchMethod } = require("patching");
const { state } = require("state");
const { watchForeignFrames } = require("waiting/foreign-frames");
const { isKnownInVain, noteInVain, noteUseful, optionalKey } = require("waiting/optional-waits");
const { MAX_BUSY_TURNS, TIMEOUT_MS, beginWait, endOnEvent, noteActivity } = require("waiting/pending");
const { waitForServiceWorkers } = require("waiting/service-workers");

/** @import { PageWindow } from "patching" */
/** @import { Work } from "waiting/pending" */

/** After a message, a connection gets this long to deliver another. */
const NEXT_MESSAGE_MS = 350;
/** After this many messages, sent or received, a connection is no longer waited for. */
const MAX_MESSAGES = 16;
/** Messages that go on for longer than this may be chatter, such as a heartbeat or a ticker. */
const FIRST_BURST_MS = 400;
const MAX_ADDRESS_LENGTH = 200;
// The parts of an address that differ from page to page: all of a blob's, or else the query and the fragment.
const VARYING_PARTS = /^blob:.*|[?#].*/;

/** @typedef {{ name: string, keyPrefix: string, timeoutMs: number, closedState?: number }} ConnectionKind */

const WORKER = { name: "Worker", keyPrefix: "worker", timeoutMs: TIMEOUT_MS.worker };
const WEB_SOCKET = {
  name: "WebSocket",
  keyPrefix: "socket",
  timeoutMs: TIMEOUT_MS.socket,
  closedState: WebSocket.CLOSED,
};
const EVENT_SOURCE = {
  name: "EventSource",
  keyPrefix: "events",
  timeoutMs: TIMEOUT_MS.socket,
  closedState: EventSource.CLOSED,
};

/** Waits for a worker, socket or event stream: for its first message, for replies, and briefly after each message. */
class Connection {
  /**
   * @param {ConnectionKind} kind
   * @param {EventTarget & { readyState?: number }} target
   * @param {string | URL} address
   */
  constructor(kind, target, address) {
    const stableAddress = String(address).replace(VARYING_PARTS, "").slice(0, MAX_ADDRESS_LENGTH);
    this.name = `${kind.name} ${stableAddress}`;
    this.key = `${kind.keyPrefix} ${stableAddress}`;
    this.timeoutMs = kind.timeoutMs;
    this.messages = 0;
    this.isClosed = () => kind.closedState !== undefined && target.readyState === kind.closedState;
    this.isToOwnHost = kind === WEB_SOCKET && new URL(address).hostname === location.hostname;
    this.isWorker = kind === WORKER;
    this.hasSent = false;
    this.chatterKey = optionalKey(`chatter of ${this.key}`);
    this.firstMessageAt = 0;
    /** @type {number | null} */
    this.linksAfterFirstBurst = null;
    state.waiting.connections.add(this);
    // Its messages come in real time.
    startClock();
    this.endWait = beginWait({ what: this.name, timeoutMs: this.timeoutMs, key: this.key });
    listen(target, "message", () => this.onReceived());
    endOnEvent(target, ["error", "close"], () => this.endWait());
  }

  get isConversation() {
    return this.isToOwnHost && this.hasSent;
  }

  onReceived() {
    // Most workers answer once and are done, as one that builds a search index is.
    if (!this.isWorker) {
      state.view.lateContent.lettersBeforeMessages ??= contentSize().letters;
    }
    this.firstMessageAt ||= realNow();
    if (realNow() - this.firstMessageAt > FIRST_BURST_MS) {
      this.judgeChatter();
    }
    this.replaceWait({ what: `another message from ${this.name}`, timeoutMs: NEXT_MESSAGE_MS });
  }

  /** Where many further messages have brought earlier pages no link, only the first burst is waited for. */
  judgeChatter() {
    if (isKnownInVain(this.chatterKey)) {
      this.messages = MAX_MESSAGES;
    } else if (this.messages === MAX_MESSAGES && this.linksAfterFirstBurst !== null) {
      const note = document.links.length > this.linksAfterFirstBurst ? noteUseful : noteInVain;
      note(this.chatterKey);
    }
    this.linksAfterFirstBurst ??= document.links.length;
  }

  onSent() {
    this.hasSent = true;
    // Until something has been received, the wait for the first message goes on.
    if (this.messages > 0) {
      this.replaceWait({ what: `a reply from ${this.name}`, timeoutMs: this.timeoutMs, key: `reply from ${this.key}` });
    }
  }

  onTerminated() {
    this.endWait();
    state.waiting.connections.delete(this);
  }

  /** @param {Work} work */
  replaceWait(work) {
    const endEarlierWait = this.endWait;
    this.endWait = this.messages < MAX_MESSAGES ? beginWait(work) : doNothing;
    this.messages++;
    endEarlierWait();
  }
}

/** @param {PageWindow} win */
function waitForMessages(win) {
  waitForConnections(win);
  waitForPortMessages(win);
  addLastingListener(win, "message", noteActivity);
  if (config.plain) {
    waitForServiceWorkers(win);
    watchForeignFrames(win);
  }
}

/** @param {PageWindow} win */
function waitForConnections(win) {
  /** @type {WeakMap<Worker | WebSocket, Connection>} */
  const connections = new WeakMap();

  watchConstructor(win, "Worker", (worker, [address]) => {
    connections.set(worker, new Connection(WORKER, worker, address));
  });
  watchMethod(win.Worker.prototype, "postMessage", (worker) => connections.get(worker)?.onSent());
  watchMethod(win.Worker.prototype, "terminate", (worker) => connections.get(worker)?.onTerminated());
  watchConstructor(win, "SharedWorker", (worker, [address]) => {
    const connection = new Connection(WORKER, worker.port, address);
    listen(worker, "error", () => connection.onTerminated());
  });

  watchConstructor(win, "WebSocket", (socket) => {
    connections.set(socket, new Connection(WEB_SOCKET, socket, socket.url));
  });
  watchMethod(win.WebSocket.prototype, "send", (socket) => connections.get(socket)?.onSent());

  watchConstructor(win, "EventSource", (source) => {
    const connection = new Connection(EVENT_SOURCE, source, source.url);
    state.waiting.eventSourceListeners.set(source, () => connection.onReceived());
  });
}

/**
 * An event stream names its own event types, so they are learnt from the listeners that the page adds.
 * @param {EventTarget} target Anything that the page listens to.
 * @param {string} type
 */
function followEventSourceType(target, type) {
  const listener = state.waiting.eventSourceListeners.get(target);
  if (listener && type !== "open") {
    listen(target, type, listener);
  }
}

/**
 * Schedulers such as React's go on by posting themselves a message, which may arrive later than one of ours.
 * @param {PageWindow} win
 */
function waitForPortMessages(win) {
  /** @type {WeakMap<MessagePort, (() => void)[]>} What ends the wait for each message on the port's channel. */
  const undelivered = new WeakMap();

  watchConstructor(win, "MessageChannel", ({ port1, port2 }) => {
    /** @type {(() => void)[]} */
    const waitEnders = [];
    // An answer on the sending port counts too, in case the other port has been handed to a worker.
    for (const port of [port1, port2]) {
      undelivered.set(port, waitEnders);
      listen(port, "message", () => {
        const endOldestWait = waitEnders.shift();
        endOldestWait?.();
      });
    }
  });

  watchMethod(win.MessagePort.prototype, "postMessage", (port) => {
    const waitEnders = undelivered.get(port);
    if (waitEnders && state.view.portMessages < MAX_BUSY_TURNS) {
      state.view.portMessages++;
      const what = "a message on a MessageChannel";
      waitEnders.push(beginWait({ what, timeoutMs: TIMEOUT_MS.portMessage, isLocal: true }));
    } else {
      noteActivity();
    }
  });
}

module.exports = { Connection, followEventSourceType, waitForMessages };
