// Tells whether a page's own code handles the loading of an element.

const { reactPropsOf } = require("dom/react-props");
const { Boolean, Set, getProperty, keys, sourceOf } = require("natives");
const { state } = require("state");

/** @import { AddedListener } from "dom/listeners" */

/** The events about loading and playing, each with the name of its handler among React's props. */
const REACT_PROP_BY_TYPE = {
  load: "onLoad",
  error: "onError",
  playing: "onPlaying",
  timeupdate: "onTimeUpdate",
  ended: "onEnded",
};
const LOADING_TYPES = new Set(keys(REACT_PROP_BY_TYPE));

/** @typedef {keyof typeof REACT_PROP_BY_TYPE} LoadingType */

/**
 * @param {AddedListener} added
 * @returns {boolean} Whether it is the page's own, and about loading.
 */
function noteLoadingListener(added) {
  const { target, type, listener } = added;
  if (!LOADING_TYPES.has(type) || !listener || isReactsOwn(target, listener)) {
    return false;
  }
  noteListener(added);
  return true;
}

/**
 * React listens to every image and video, with a bound function, whether or not the app has a handler.
 * @param {EventTarget} target
 * @param {EventListenerOrEventListenerObject} listener
 */
function isReactsOwn(target, listener) {
  const isBound = typeof listener === "function" && sourceOf(listener).endsWith("{ [native code] }");
  return isBound && reactPropsOf(target) !== undefined;
}

/** @param {AddedListener} added */
function noteListener({ win, target, type, captures }) {
  const { listenedTypes, errorCapturers } = state.standIns;
  listenedTypes.set(target, (listenedTypes.get(target) ?? new Set()).add(type));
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
  /** @type {Element | null} */
  let owner = reactPropsOf(element) ? element : null;
  while (owner) {
    if (reactPropsOf(owner)?.[name]) {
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

module.exports = { handles, hasHandler, hasListener, isErrorCaptured, noteLoadingListener };
