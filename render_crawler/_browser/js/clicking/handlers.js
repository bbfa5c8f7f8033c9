// Which events of mouse and keyboard an element has handlers for, however they were attached.

const { impliedTypes } = require("clicking/implied-types");
const { reactPropsOf } = require("dom/react-props");
const { Set, WeakMap, getAttribute, getProperty, ownKeys } = require("natives");

/** @import { AddedListener } from "dom/listeners" */

/** Each with its name among the props of React. */
const REACT_PROPS = {
  click: "onClick",
  auxclick: "onAuxClick",
  dblclick: "onDoubleClick",
  contextmenu: "onContextMenu",
  focus: "onFocus",
  focusin: "onFocus",
  keydown: "onKeyDown",
  keypress: "onKeyPress",
  keyup: "onKeyUp",
  mousedown: "onMouseDown",
  pointerdown: "onPointerDown",
  mouseup: "onMouseUp",
  pointerup: "onPointerUp",
  touchstart: "onTouchStart",
};

/** @typedef {keyof typeof REACT_PROPS} EventType */

const EVENT_TYPES = /** @type {EventType[]} */ (ownKeys(REACT_PROPS));
// Frameworks that listen at their root keep each element's handlers on the element, under these keys.
const SVELTE_OR_SOLID_KEY = /^(?:__|\$\$)([a-z]+)$/;
const SVELTE_SYMBOL = "events";

/** @type {WeakMap<EventTarget, Set<string>>} */
const typesByTarget = new WeakMap();

/**
 * @param {EventTarget} target
 * @param {string} type
 * @param {unknown} handler
 * @returns {string[]} Empty if there is no handler.
 */
function typesHandled(target, type, handler) {
  return handler ? [type, ...impliedTypes(target, type, handler)] : [];
}

/** @param {AddedListener} added */
function noteGestureListener({ target, type, listener }) {
  if (type in REACT_PROPS) {
    typesByTarget.set(target, new Set([...(typesByTarget.get(target) ?? []), ...typesHandled(target, type, listener)]));
  }
}

/**
 * The types for which the target listens, and so also hears of the elements inside it.
 * @param {EventTarget} target
 */
function listenedTypes(target) {
  const types = new Set(typesByTarget.get(target));
  for (const type of EVENT_TYPES) {
    for (const handled of typesHandled(target, type, getProperty(target, `on${type}`))) {
      types.add(handled);
    }
  }
  return types;
}

/**
 * The types for which a framework calls a handler of this element.
 * @param {Element} element
 * @returns {string[]}
 */
function frameworkTypes(element) {
  // This attribute works, although there is no property of its name.
  const types = getAttribute(element, "onfocusin") ? ["focusin"] : [];
  const props = reactPropsOf(element);
  if (props) {
    types.push(...EVENT_TYPES.flatMap((type) => typesHandled(element, type, props[REACT_PROPS[type]])));
  }
  for (const key of ownKeys(element)) {
    if (typeof key === "symbol") {
      const handlers = key.description === SVELTE_SYMBOL ? getProperty(element, key) : null;
      types.push(...EVENT_TYPES.flatMap((type) => typesHandled(element, type, handlers?.[type])));
    } else {
      const [, name] = SVELTE_OR_SOLID_KEY.exec(key) ?? [];
      if (EVENT_TYPES.some((type) => type === name)) {
        types.push(name, ...impliedTypes(element, name, getProperty(element, key)));
      }
    }
  }
  return types;
}

module.exports = { frameworkTypes, listenedTypes, noteGestureListener };
