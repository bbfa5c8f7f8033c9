// Notes what the page listens to, which says where scrolling, pointing and clicking could have an effect.

const { Boolean, Map, Set, apply, entries, getProperty, sourceOf, trySet } = require("natives");
const { wrapMethod } = require("patching");
const { reachableWindows, state } = require("state");
const { followEventSourceType } = require("waiting/messages");

/** @import { PageWindow } from "patching" */

const CLICK_EVENTS = new Set(["click", "mousedown", "mouseup", "pointerdown", "pointerup"]);
const HOVER_EVENTS = new Set(["mouseenter", "mouseover", "pointerenter", "pointerover"]);
const HISTORY_EVENTS = new Set(["popstate", "navigate", "currententrychange"]);
/** The events by which a page may wait for the first sign of a visitor. */
const INPUT_EVENTS = {
  hover: ["pointerover", "pointerenter", "mouseover", "mouseenter"],
  move: ["pointermove", "mousemove"],
  wheel: ["wheel"],
  key: ["keydown", "keyup"],
  press: ["pointerdown", "mousedown", "pointerup", "mouseup", "click"],
  touch: ["touchstart", "touchmove", "touchend"],
};
const INPUT_TYPES = new Set(entries(INPUT_EVENTS).flatMap(([, types]) => types));
const MAX_INPUT_LISTENERS = 20;
const SOURCE_LENGTH = 200;
/** A handler for these could hang, or write, while the tab moves on to the next page. So none is let run. */
const UNLOAD_EVENTS = new Set(["beforeunload", "unload", "pagehide", "visibilitychange"]);
/** An event so rare that whatever listens to it is taken to listen to all. */
const FRAMEWORK_ROOT_EVENT = "volumechange";

/**
 * @typedef {object} AddedListener
 * @property {PageWindow} win
 * @property {EventTarget} target
 * @property {string} type
 * @property {EventListenerOrEventListenerObject | null} listener
 * @property {boolean} captures
 */

/**
 * @param {PageWindow} win
 * @param {(added: AddedListener) => void} onAdded
 */
function watchListeners(win, onAdded) {
  wrapMethod(win.EventTarget.prototype, "addEventListener", (addEventListener) => {
    return function (...args) {
      const [type, listener, options] = args;
      if (UNLOAD_EVENTS.has(type)) {
        return;
      }
      apply(addEventListener, this, args);
      // There is no `this` when it is called as a global function.
      const target = this ?? win;
      const captures = Boolean(typeof options === "boolean" ? options : options?.capture);
      noteListener(target, type, captures);
      noteInputListener(target, type, listener);
      onAdded({ win, target, type, listener, captures });
    };
  });
}

/**
 * @param {EventTarget} target
 * @param {string} type
 * @param {boolean} captures
 */
function noteListener(target, type, captures) {
  const { listeners } = state;
  if (type === "scroll" || type === "scrollend") {
    const targets = captures ? listeners.scrollCapture : listeners.scroll;
    targets.add(target);
  } else if (type === "message" || type === "load") {
    listeners[type].add(target);
  } else if (HISTORY_EVENTS.has(type)) {
    listeners.followsHistory = true;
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

/** The targets that hear of input wherever it happens. */
function wholePageTargets() {
  return [window, document, document.documentElement, document.body];
}

/**
 * @param {EventTarget} target
 * @param {string} type
 * @param {unknown} listener
 */
function noteInputListener(target, type, listener) {
  const isWanted = INPUT_TYPES.has(type) || type === FRAMEWORK_ROOT_EVENT;
  if (!isWanted || !wholePageTargets().some((other) => other === target)) {
    return;
  }
  const listenersByType = state.listeners.input.get(target) ?? new Map();
  const listeners = listenersByType.get(type) ?? [];
  state.listeners.input.set(target, listenersByType);
  listenersByType.set(type, [...listeners, listener].slice(-MAX_INPUT_LISTENERS));
}

/** @returns {Map<string, string>} The types of input that the page as a whole listens to, with the listeners' code. */
function heardInput() {
  const heard = new Map();
  for (const target of wholePageTargets().filter((candidate) => candidate !== null)) {
    const listenersByType = state.listeners.input.get(target);
    // A framework that listens to everything here has added as many listeners of each other type.
    const ofFrameworks = listenersByType?.get(FRAMEWORK_ROOT_EVENT)?.length ?? 0;
    for (const type of INPUT_TYPES) {
      const added = listenersByType?.get(type) ?? [];
      // React gives its root an empty `onclick`.
      const property = ofFrameworks > 0 && type === "click" ? null : getProperty(target, `on${type}`);
      if (property || added.length > ofFrameworks) {
        heard.set(type, `${heard.get(type) ?? ""}${[...added, property].map(codeOf).join()}`);
      }
    }
  }
  return heard;
}

/** @param {unknown} listener */
function codeOf(listener) {
  return typeof listener === "function" ? sourceOf(listener).slice(0, SOURCE_LENGTH) : "";
}

/** Removes the handlers that were set as properties, such as `onunload`. */
function removeUnloadHandlers() {
  for (const win of reachableWindows()) {
    for (const type of UNLOAD_EVENTS) {
      trySet(win.document, `on${type}`, null);
      trySet(win, `on${type}`, null);
    }
  }
}

module.exports = { INPUT_EVENTS, heardInput, removeUnloadHandlers, watchListeners };
