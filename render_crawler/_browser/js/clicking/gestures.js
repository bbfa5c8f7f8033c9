// Decides which gestures other than a click to try on an element: only those that something listens for.

const { Action } = require("clicking/actions");
const { frameworkTypes, listenedTypes } = require("clicking/handlers");
const { linkTargetOf } = require("dom/link-targets");
const { Map, Set, closest, matches } = require("natives");
const { state } = require("state");

/** @import { ControlAction } from "clicking/actions" */

const FOCUSABLE = "input:not([type=hidden]), textarea, [contenteditable], [tabindex]:not([tabindex='-1'])";
const TAKES_ENTER = "input:is(:not([type]), [type=text], [type=search]), [tabindex]:not([tabindex='-1']), [role=link]";
// Enter on one of these is a click, which has been tried.
const NATIVE_CONTROL = "a[href], button, summary, select";
const NEVER_WORKED = "html, body, script, style, :disabled, [aria-disabled=true], input[type=password]";
const ITEM = "tr, li, [role=row], [role=treeitem], [role=option], [tabindex]:not([tabindex='-1'])";

/**
 * @typedef {object} Gesture
 * @property {ControlAction} action
 * @property {string[]} types A handler for any of these events calls for it.
 * @property {string[]} bubbling Those of them that an ancestor may handle in the element's place.
 * @property {(element: Element) => boolean} mayBeMeant Whether such an ancestor could be waiting for this element.
 */

/** @type {Gesture[]} */
const GESTURES = [
  {
    action: Action.FOCUS,
    types: ["focus", "focusin"],
    bubbling: ["focus", "focusin"],
    mayBeMeant: (element) => matches(element, FOCUSABLE),
  },
  {
    action: Action.ENTER,
    types: ["keydown", "keypress", "keyup"],
    bubbling: ["keydown", "keypress", "keyup"],
    mayBeMeant: (element) => matches(element, TAKES_ENTER),
  },
  { action: Action.DOUBLE_CLICK, types: ["dblclick"], bubbling: ["dblclick"], mayBeMeant: isItem },
  { action: Action.RIGHT_CLICK, types: ["contextmenu"], bubbling: ["contextmenu"], mayBeMeant: isItem },
  { action: Action.LONG_PRESS, types: ["mousedown", "pointerdown", "touchstart"], bubbling: [], mayBeMeant: isItem },
];

/** A button with handlers for this many gestures has them from its component library, as all of its kind do. */
const GESTURES_OF_A_LIBRARY = 3;
/** An ancestor's handler does not say which elements it means. So many are tried for each gesture. */
const MAX_GUESSES = 30;

/** Serves one walk through the page. */
class GestureFinder {
  /** @type {Map<EventTarget, Set<string>>} What each node, or anything above it, listens for. */
  heardTypes = new Map();
  /** @type {Map<ControlAction, number>} */
  guessCounts = new Map();

  /**
   * @param {Element} element
   * @returns {ControlAction[]}
   */
  actionsFor(element) {
    if (matches(element, NEVER_WORKED) || state.listeners.frameworkRoots.has(element)) {
      return [];
    }
    const ownTypes = new Set([...listenedTypes(element), ...frameworkTypes(element)]);
    const own = GESTURES.filter(({ types }) => types.some((type) => ownTypes.has(type)));
    const isButton = matches(element, `${NATIVE_CONTROL}, [role=button]`);
    const chosen = isButton && own.length >= GESTURES_OF_A_LIBRARY ? [] : own;
    const actions = chosen.map(({ action }) => action).filter((action) => addsToClick(action, element, ownTypes));
    if (state.view.clicking.waitsForLongPress.has(element) && !actions.includes(Action.LONG_PRESS)) {
      actions.push(Action.LONG_PRESS);
    }
    const guessed = GESTURES.filter((gesture) => !own.includes(gesture) && this.guesses(gesture, element));
    return [...actions, ...guessed.map(({ action }) => action)];
  }

  /**
   * @param {Gesture} gesture
   * @param {Element} element
   */
  guesses({ action, bubbling, mayBeMeant }, element) {
    const count = this.guessCounts.get(action) ?? 0;
    const heard = this.typesHeardAt(parentOf(element));
    if (count >= MAX_GUESSES || !bubbling.some((type) => heard.has(type))) {
      return false;
    }
    if (closest(element, NATIVE_CONTROL) || !mayBeMeant(element) || !element.checkVisibility()) {
      return false;
    }
    this.guessCounts.set(action, count + 1);
    return true;
  }

  /**
   * @param {EventTarget | null} target
   * @returns {Set<string>}
   */
  typesHeardAt(target) {
    if (!target) {
      return new Set();
    }
    let types = this.heardTypes.get(target);
    if (!types) {
      const above = this.typesHeardAt(parentOf(target));
      const own = state.listeners.frameworkRoots.has(target) ? new Set() : listenedTypes(target);
      // A window listens for its own focus.
      if ("window" in target) {
        own.delete("focus");
      }
      types = own.size > 0 ? new Set([...above, ...own]) : above;
      this.heardTypes.set(target, types);
    }
    return types;
  }
}

/**
 * False for a gesture that a click on the element stands for, or that a router only uses to fetch ahead.
 * @param {ControlAction} action
 * @param {Element} element
 * @param {Set<string>} types
 */
function addsToClick(action, element, types) {
  switch (action) {
    case Action.FOCUS:
      return !linkTargetOf(element) || matches(element, "[aria-haspopup], [aria-expanded]");
    case Action.ENTER:
      return !matches(element, "a[href]");
    case Action.LONG_PRESS:
      return !types.has("click") && !matches(element, "a[href]");
    default:
      return true;
  }
}

/**
 * A row or the like, or else a piece of text or an image that is in none.
 * @param {Element} element
 */
function isItem(element) {
  if (closest(element, ITEM)) {
    return matches(element, ITEM);
  }
  const isText = (/** @type {Node} */ node) => node.nodeName === "#text" && node.nodeValue?.trim();
  return element.localName === "img" || [...element.childNodes].some(isText);
}

/**
 * The next stop of an event on its way up.
 * @param {EventTarget & Partial<{ parentNode: Node | null, host: Element, defaultView: Window | null }>} target
 */
function parentOf(target) {
  // An element's id is a property of its window.
  return "window" in target ? null : (target.parentNode ?? target.defaultView ?? hostOf(target));
}

/** @param {{ host?: Element | string }} root */
function hostOf({ host }) {
  return typeof host === "object" ? host : null;
}

module.exports = { GestureFinder };
