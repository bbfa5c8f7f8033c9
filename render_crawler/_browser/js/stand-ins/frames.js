// In a fast tab a frame from another origin is empty, and nobody waits for the scripts of a sandboxed one.

const { isFrame, isTag } = require("dom/elements");
const { Boolean, getAttribute, listen } = require("natives");
const { watchGetter } = require("patching");
const { Doubt, noteLastingDoubt } = require("stand-ins/doubts");
const { handles } = require("stand-ins/handlers");
const { isTracker } = require("stand-ins/trackers");
const { state } = require("state");
const { isHttpUrl, resolveUrl } = require("urls");

/** @import { PageWindow } from "patching" */

/** A frame that is no larger than this is there to do something, not to be seen. */
const MAX_HIDDEN_PIXELS = 2;

/** @param {PageWindow} win */
function watchFrames(win) {
  watchGetter(win.HTMLIFrameElement.prototype, "contentWindow", (frame) => state.standIns.addressedFrames.add(frame));
}

/**
 * A frame may be gone again by the time that the page is read.
 * @param {Document} doc
 */
function watchFrameLoads(doc) {
  /** @param {Event} event */
  function onLoad(event) {
    const element = /** @type {Element} */ (event.target);
    if (isFrame(element)) {
      noteFrame(element);
    }
  }
  listen(doc, "load", onLoad, { capture: true });
}

/** @param {HTMLIFrameElement | HTMLEmbedElement | HTMLObjectElement} frame */
function noteFrame(frame) {
  const url = isTag(frame, "object") ? frame.data : frame.src;
  // A lazy frame has not left the page's origin yet, and one that was redirected does not say so.
  const isClosed = isFrame(frame) && frame.isConnected && !frame.contentDocument;
  const isForeign = isHttpUrl(url) && resolveUrl(url, url)?.origin !== location.origin;
  const sandbox = getAttribute(frame, "sandbox");
  const isInert = sandbox !== null && !sandbox.includes("allow-scripts");
  // A tracker's frame is empty in plain mode too.
  if ((isClosed || isForeign) && !isInert && !isTracker(url)) {
    state.standIns.foreignFrames.add(frame);
    noteLastingDoubt(Doubt.FOREIGN_FRAME, dependsOnForeignFrame);
  }
}

function dependsOnForeignFrame() {
  const takesMessages = state.listeners.message.has(window) || Boolean(window.onmessage);
  return takesMessages || [...state.standIns.foreignFrames].some(isUsed);
}

/**
 * A silent sign-in needs no message: its hidden frame can come back to the page's origin, or just set a cookie.
 * @param {Element} frame
 */
function isUsed(frame) {
  const isHidden = frame.clientWidth <= MAX_HIDDEN_PIXELS || frame.clientHeight <= MAX_HIDDEN_PIXELS;
  return state.standIns.addressedFrames.has(frame) || handles(frame, "load") || (frame.isConnected && isHidden);
}

module.exports = { noteFrame, watchFrameLoads, watchFrames };
