// Notes what the page listens to, which says where scrolling, pointing and clicking could have an effect.

const { Set, apply, trySet } = require("natives");
const { wrapMethod } = require("patching");
const { state } = require("state");
const { followEventSourceType } = require("waiting/messages");

/** @import { PageWindow } from "patching" */

const CLICK_EVENTS = new Set(["click", "mousedown", "mouseup", "pointerdown", "pointerup"]);
const HOVER_EVENTS = new Set(["mouseenter", "mouseover", "pointerenter", "pointerover"]);
/** A handler for these could hang, or write, while the tab moves on to the next page. So none is let run. */
const UNLOAD_EVENTS = new Set(["beforeunload", "unload", "pagehide", "visibilitychange"]);
/** An event so rare that whatever listens to it is taken to listen to all. */
const FRAMEWORK_ROOT_EVENT = "volumechange";

/** @param {PageWindow} win */
function watchListeners(win) {
  wrapMethod(win.EventTarget.prototype, "addEventListener", (addEventListener) => {
    return function (...args) {
      const [type, , options] = args;
      if (UNLOAD_EVENTS.has(type)) {
        return;
      }
      apply(addEventListener, this, args);
      // There is no `this` when it is called as a global function.
      noteListener(this ?? win, type, options);
    };
  });
}

/**
 * @param {EventTarget} target
 * @param {string} type
 * @param {boolean | AddEventListenerOptions | undefined} options
 */
function noteListener(target, type, options) {
  const { listeners } = state;
  if (type === "scroll" || type === "scrollend") {
    const captures = typeof options === "boolean" ? options : options?.capture;
    const targets = captures ? listeners.scrollCapture : listeners.scroll;
    targets.add(target);
  } else if (type === "mousemove") {
    listeners.mouseMove.add(target);
  } else if (type === "message" || type === "load") {
    listeners[type].add(target);
  } else if (type === FRAMEWORK_ROOT_EVENT) {
    listeners.frameworkRoots.add(target);
  } else if (CLICK_EVENTS.has(type)) {
    listeners.click.add(target);
  } else if (HOVER_EVENTS.has(type)) {
    listeners.hover.add(target);
  } else {
    followEventSourceType(target, type);
  }
}

/** Removes the handlers that were set as properties, such as `onunload`. */
function removeUnloadHandlers() {
  for (const win of state.windows) {
    if (win.closed) {
      continue;
    }
    for (const type of UNLOAD_EVENTS) {
      trySet(win.document, `on${type}`, null);
      trySet(win, `on${type}`, null);
    }
  }
}

module.exports = { removeUnloadHandlers, watchListeners };
