// Decides which gestures other than a click to try on an element: only those that something listens for.

const { Action } = require("clicking/actions");
const { frameworkTypes, listenedTypes } = require("clicking/handlers");
const { linkTargetOf } = require("dom/link-targets");
const { Map, Set, closest, matches } = require("natives");
const { state } = require("state");

/** @import { ControlAction } from "clicking/actions" */

const TEXT_FIELD = "input:is(:not([type]), [type=text], [type=search])";
const TAB_STOP = "[tabindex]:not([tabindex='-1'], a[href]), [role=link], [role=button]:not(a[href])";
const FOCUSABLE = `input:not([type=hidden], [tabindex='-1']), textarea, [contenteditable], ${TAB_STOP}`;
const TAKES_ENTER = `${TEXT_FIELD}, ${TAB_STOP}`;
// A handler for a touch may well be alone, since a touch screen shows its own menu before the finger is lifted.
const ENDS_A_PRESS = ["mouseup", "pointerup", "touchstart"];
// Enter on one of these is a click, and an ancestor is not waiting for any other gesture on it.
const NATIVE_CONTROL = "a[href], button, summary, select";
const NEVER_WORKED = "html, body, script, style, :disabled, [aria-disabled=true], input[type=password]";
const ITEM = "tr, li, [role=row], [role=treeitem], [role=option]";

/**
 * @typedef {object} Gesture
 * @property {ControlAction} action
 * @property {string[]} types A handler for any of these events calls for it.
 * @property {(element: Element) => boolean} mayBeMeant Whether an ancestor's handler could be waiting for it.
 */

/** @type {Gesture[]} */
const GESTURES = [
  {
    action: Action.FOCUS,
    types: ["focus", "focusin"],
    mayBeMeant: (element) => matches(element, FOCUSABLE),
  },
  {
    action: Action.ENTER,
    types: ["keydown", "keypress", "keyup"],
    mayBeMeant: (element) => matches(element, TAKES_ENTER),
  },
  { action: Action.DOUBLE_CLICK, types: ["dblclick"], mayBeMeant: showsSomething },
  { action: Action.RIGHT_CLICK, types: ["contextmenu"], mayBeMeant: showsSomething },
  // Nearly every page listens for presses somewhere. A click finds out whether one is waited on; see mouse.js.
  { action: Action.LONG_PRESS, types: ["mousedown", "pointerdown", "touchstart"], mayBeMeant: () => false },
];

/** A button with handlers for this many gestures has them from its component library, as all of its kind do. */
const GESTURES_OF_A_LIBRARY = 3;
/** An ancestor's handler does not say which elements it means. So many are tried for each gesture. */
const MAX_GUESSES = 30;

/** Serves one walk through the page. */
class GestureFinder {
  /** @type {Map<EventTarget, Set<string>>} What each node, or anything above it, listens for. */
  heardTypes = new Map();
  /** @type {Map<ControlAction, Set<Element>>} The rows, or else the elements, that each has been guessed for. */
  guessedItems = new Map();

  /**
   * @param {Element} element
   * @returns {ControlAction[]}
   */
  actionsFor(element) {
    if (matches(element, NEVER_WORKED) || state.listeners.frameworkRoots.has(element)) {
      return [];
    }
    const byFramework = frameworkTypes(element);
    const ownTypes = new Set([...listenedTypes(element), ...byFramework]);
    const own = GESTURES.filter(({ types }) => types.some((type) => ownTypes.has(type)));
    const isButtonLike = ownTypes.has("mousedown") && (byFramework.length > 0 || matches(element, NATIVE_CONTROL));
    const chosen = isButtonLike && own.length >= GESTURES_OF_A_LIBRARY ? [] : own;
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
  guesses({ action, types, mayBeMeant }, element) {
    const items = this.guessedItems.get(action) ?? new Set();
    const heard = this.typesHeardAt(parentOf(element));
    if (items.size >= MAX_GUESSES || !types.some((type) => heard.has(type))) {
      return false;
    }
    const item = closest(element, ITEM) ?? element;
    if (items.has(item) || closest(element, NATIVE_CONTROL) || !mayBeMeant(element) || !element.checkVisibility()) {
      return false;
    }
    this.guessedItems.set(action, items.add(item));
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
      if ("localName" in target) {
        frameworkTypes(/** @type {Element} */ (target)).forEach((type) => own.add(type));
      }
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
 * False for a gesture that a click on the element stands for, that a router only uses to fetch ahead, or that the
 * element can only hear of from those inside it.
 * @param {ControlAction} action
 * @param {Element} element
 * @param {Set<string>} types
 */
function addsToClick(action, element, types) {
  switch (action) {
    case Action.FOCUS:
      return matches(element, FOCUSABLE) || (matches(element, NATIVE_CONTROL) && !isPlainLink(element));
    case Action.ENTER:
      return matches(element, TEXT_FIELD) || (!types.has("click") && matches(element, `${FOCUSABLE}, button`));
    case Action.LONG_PRESS:
      return !types.has("click") && !matches(element, "a[href]") && ENDS_A_PRESS.some((type) => types.has(type));
    default:
      return true;
  }
}

/** @param {Element} element */
function isPlainLink(element) {
  return linkTargetOf(element) !== null && !matches(element, "[aria-haspopup], [aria-expanded]");
}

/**
 * Events from the innermost element reach a handler that looks for its row, too.
 * @param {Element} element
 */
function showsSomething(element) {
  const isText = (/** @type {Node} */ node) => node.nodeName === "#text" && node.nodeValue?.trim();
  return matches(element, "img, [tabindex]") || [...element.childNodes].some(isText);
}

/**
 * The next stop of an event on its way up.
 * @param {EventTarget & Partial<{ parentNode: Node | null, host: Element, defaultView: Window | null }>} target
 */
function parentOf(target) {
  return "window" in target ? null : (target.parentNode ?? target.defaultView ?? hostOf(target));
}

/** @param {{ host?: Element | string }} root */
function hostOf({ host }) {
  return typeof host === "object" ? host : null;
}

module.exports = { GestureFinder };
