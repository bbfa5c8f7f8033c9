// Waits for frames from other origins, which only plain mode loads. All that shows of one is its load and its messages.

const { isFrame } = require("dom/elements");
const { addLastingListener } = require("dom/lasting-listeners");
const { Boolean, selectAll } = require("natives");
const { state } = require("state");
const { resolveUrl } = require("urls");
const { TIMEOUT_MS, beginWait, endOnEvent, noteStir } = require("waiting/pending");

/** @import { PageWindow } from "patching" */

/** @param {PageWindow} win */
function watchForeignFrames(win) {
  const { loaded, heardFrom, messageWaits } = state.waiting.foreignFrames;
  addLastingListener(
    win.document,
    "load",
    (event) => {
      // An image that has loaded may be decoded, drawn and measured next.
      noteStir();
      const element = /** @type {Element} */ (event.target);
      if (isFrame(element) && !element.contentDocument) {
        loaded.add(element);
      }
    },
    { capture: true },
  );
  addLastingListener(win, "message", (/** @type {MessageEvent} */ { source }) => {
    noteStir();
    if (source) {
      heardFrom.add(source);
      messageWaits.get(source)?.();
    }
  });
}

/** Begins a wait for each frame that is still loading, and then for its first message if the page listens. */
function waitForForeignFrames() {
  const { loaded, awaited, heardFrom, messageWaits } = state.waiting.foreignFrames;
  const listensToMessages = Boolean(window.onmessage) || state.listeners.message.has(window);
  for (const frame of selectAll(document, "iframe[src], frame[src]")) {
    if (!isFrame(frame) || frame.contentDocument || !frame.contentWindow) {
      continue;
    }
    const origin = resolveUrl(frame.src, document.baseURI)?.origin;
    const win = frame.contentWindow;
    if (!loaded.has(frame) && !awaited.has(frame)) {
      awaited.add(frame);
      const work = { what: `a frame from ${origin}`, timeoutMs: TIMEOUT_MS.loadEvent, key: `frame ${origin}` };
      endOnEvent(frame, ["load"], beginWait(work));
    } else if (listensToMessages && !heardFrom.has(win) && !messageWaits.has(win)) {
      const key = `message from ${origin}`;
      messageWaits.set(win, beginWait({ what: `a ${key}`, timeoutMs: TIMEOUT_MS.socket, key }));
    }
  }
}

module.exports = { waitForForeignFrames, watchForeignFrames };
