// Tells whether a page's own code handles the loading of an element.

const { Boolean, Set, getProperty, sourceOf } = require("natives");
const { watchMethod } = require("patching");
const { state } = require("state");

/** @import { PageWindow } from "patching" */

const { keys } = window.Object;

/** The events about loading and playing, each with the name of its handler among React's props. */
const REACT_PROP_BY_TYPE = {
  load: "onLoad",
  error: "onError",
  playing: "onPlaying",
  timeupdate: "onTimeUpdate",
  ended: "onEnded",
};
const LOADING_TYPES = new Set(keys(REACT_PROP_BY_TYPE));
/** The property in which React keeps an element's props. The second name is that of React 16. */
const REACT_PROPS_KEY = /^__react(Props|EventHandlers)\$/;

/** @typedef {keyof typeof REACT_PROP_BY_TYPE} LoadingType */

/**
 * @param {PageWindow} win
 * @param {(target: EventTarget) => void} onLoadingListener
 */
function watchHandlers(win, onLoadingListener) {
  watchMethod(win.EventTarget.prototype, "addEventListener", (receiver, [type, listener, options]) => {
    // There is no `this` when it is called as a global function.
    const target = receiver ?? win;
    if (LOADING_TYPES.has(type) && listener && !isReactsOwn(target, listener)) {
      noteListener(win, target, type, options);
      onLoadingListener(target);
    }
  });
}

/**
 * React listens to every image and video, with a bound function, whether or not the app has a handler.
 * @param {EventTarget} target
 * @param {EventListenerOrEventListenerObject} listener
 */
function isReactsOwn(target, listener) {
  const isBound = typeof listener === "function" && sourceOf(listener).endsWith("{ [native code] }");
  return isBound && reactPropsKeyOf(target) !== undefined;
}

/** @param {EventTarget} target */
function reactPropsKeyOf(target) {
  return keys(target).find((key) => REACT_PROPS_KEY.test(key));
}

/**
 * @param {PageWindow} win
 * @param {EventTarget} target
 * @param {string} type
 * @param {boolean | AddEventListenerOptions | undefined} options
 */
function noteListener(win, target, type, options) {
  const { listenedTypes, errorCapturers } = state.standIns;
  listenedTypes.set(target, (listenedTypes.get(target) ?? new Set()).add(type));
  const captures = typeof options === "boolean" ? options : options?.capture;
  if (type === "error" && captures) {
    errorCapturers.set(target, target === win ? win.document : target);
  }
}

/**
 * @param {Element} element
 * @param {LoadingType} type
 */
function handles(element, type) {
  return hasListener(element, type) || hasHandler(element, type);
}

/**
 * @param {Element} element
 * @param {LoadingType} type
 */
function hasListener(element, type) {
  return Boolean(state.standIns.listenedTypes.get(element)?.has(type));
}

/**
 * As an attribute, a property or a prop.
 * @param {Element} element
 * @param {LoadingType} type
 */
function hasHandler(element, type) {
  return Boolean(getProperty(element, `on${type}`)) || hasReactProp(element, REACT_PROP_BY_TYPE[type]);
}

/**
 * In React, the events about loading bubble.
 * @param {Element} element
 * @param {string} name
 */
function hasReactProp(element, name) {
  const key = reactPropsKeyOf(element);
  /** @type {Element | null} */
  let owner = element;
  while (key && owner) {
    if (getProperty(owner, key)?.[name]) {
      return true;
    }
    owner = owner.parentElement;
  }
  return false;
}

/** @param {Element} element */
function isErrorCaptured(element) {
  for (const [target, container] of state.standIns.errorCapturers) {
    const isInside = /** @type {Partial<Node>} */ (container).contains?.(element);
    if (isInside && !state.listeners.frameworkRoots.has(target)) {
      return true;
    }
  }
  return false;
}

module.exports = { handles, hasHandler, hasListener, isErrorCaptured, watchHandlers };
