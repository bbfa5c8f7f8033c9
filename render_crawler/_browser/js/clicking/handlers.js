// Which events of mouse and keyboard an element has handlers for, however they were attached.

const { Set, WeakMap, getAttribute, getProperty } = require("natives");

const { ownKeys } = window.Reflect;

/** Each with its name among the props of React. */
const REACT_PROPS = {
  click: "onClick",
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
const REACT_KEY = /^__react(Props|EventHandlers)\$/;
const SVELTE_OR_SOLID_KEY = /^(?:__|\$\$)([a-z]+)$/;
const SVELTE_SYMBOL = "events";

/** @type {WeakMap<EventTarget, Set<string>>} */
const typesByTarget = new WeakMap();

/**
 * @param {EventTarget} target
 * @param {string} type
 */
function noteGestureListener(target, type) {
  if (type in REACT_PROPS) {
    typesByTarget.set(target, (typesByTarget.get(target) ?? new Set()).add(type));
  }
}

/**
 * The types for which the target listens, and so also hears of the elements inside it.
 * @param {EventTarget} target
 */
function listenedTypes(target) {
  const types = new Set(typesByTarget.get(target));
  for (const type of EVENT_TYPES) {
    if (getProperty(target, `on${type}`)) {
      types.add(type);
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
  for (const key of ownKeys(element)) {
    if (typeof key === "symbol") {
      const handlers = key.description === SVELTE_SYMBOL ? getProperty(element, key) : null;
      types.push(...EVENT_TYPES.filter((type) => handlers?.[type]));
    } else if (REACT_KEY.test(key)) {
      const props = getProperty(element, key);
      types.push(...EVENT_TYPES.filter((type) => props?.[REACT_PROPS[type]]));
    } else {
      const [, name] = SVELTE_OR_SOLID_KEY.exec(key) ?? [];
      types.push(...EVENT_TYPES.filter((type) => type === name));
    }
  }
  return types;
}

module.exports = { frameworkTypes, listenedTypes, noteGestureListener };
