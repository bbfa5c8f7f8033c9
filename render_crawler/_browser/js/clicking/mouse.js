// Sends an element the events of a mouse. They go straight to it, so no overlay is in the way.

const { Set, defineProperty, dispatch } = require("natives");
const { state } = require("state");

/** @import { PageWindow } from "patching" */

const HOVER_EVENTS = ["pointerover", "pointerenter", "mouseover", "mouseenter", "pointermove", "mousemove"];
const PRESS_EVENTS = ["pointerdown", "mousedown"];
const RELEASE_EVENTS = ["pointerup", "mouseup"];

// A button has one number in `button`, and another in `buttons` while it is held.
const MAIN_BUTTON = { button: 0, buttons: 1 };
const RIGHT_BUTTON = { button: 2, buttons: 2 };
const LONG_PRESS_MS = 1500;
/** A timer that a press sets for this long or longer may be waiting for a long press. */
const SHORTEST_LONG_PRESS_MS = 250;

/** @param {Element} element */
function hover(element) {
  dispatchAtCentre(element, HOVER_EVENTS);
}

/** @param {Element} element */
function click(element) {
  const { timers } = state.clock;
  const earlierTimers = new Set(timers);
  dispatchAtCentre(element, PRESS_EVENTS, MAIN_BUTTON);
  const holding = [...timers].filter((timer) => !earlierTimers.has(timer) && timer.delay >= SHORTEST_LONG_PRESS_MS);
  dispatchAtCentre(element, [...RELEASE_EVENTS, "click"]);
  if (holding.some((timer) => !timers.has(timer))) {
    state.view.clicking.waitsForLongPress.add(element);
    state.view.clicking.pageChanged = true;
  }
}

/** @param {Element} element */
function doubleClick(element) {
  for (const detail of [1, 2]) {
    dispatchAtCentre(element, PRESS_EVENTS, { ...MAIN_BUTTON, detail });
    dispatchAtCentre(element, [...RELEASE_EVENTS, "click"], { detail });
  }
  dispatchAtCentre(element, ["dblclick"], { detail: 2 });
}

/** @param {Element} element */
function rightClick(element) {
  dispatchAtCentre(element, [...PRESS_EVENTS, "contextmenu"], RIGHT_BUTTON);
  dispatchAtCentre(element, [...RELEASE_EVENTS, "auxclick"], { button: RIGHT_BUTTON.button });
}

/**
 * The release comes by the page's own clock, so it is fast-forwarded like the timer that waits for it.
 * @param {Element} element
 */
function longPress(element) {
  const win = /** @type {PageWindow} */ (element.ownerDocument.defaultView);
  dispatchAtCentre(element, PRESS_EVENTS, MAIN_BUTTON);
  touch(element, "touchstart");
  win.setTimeout(() => {
    touch(element, "touchend");
    dispatchAtCentre(element, RELEASE_EVENTS);
  }, LONG_PRESS_MS);
}

/**
 * Some pages take a long press only from a finger.
 * @param {Element} element
 * @param {"touchstart" | "touchend"} type
 */
function touch(element, type) {
  const win = /** @type {PageWindow} */ (element.ownerDocument.defaultView);
  const finger = new win.Touch({ identifier: 0, target: element, ...centreOf(element) });
  const touches = type === "touchstart" ? [finger] : [];
  const details = { bubbles: true, cancelable: true, composed: true, touches, targetTouches: touches };
  dispatchByPageClock(element, new win.TouchEvent(type, { ...details, changedTouches: [finger] }));
}

/** @param {Element} element */
function centreOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { clientX: left + width / 2, clientY: top + height / 2 };
}

/**
 * @param {Element} element
 * @param {string[]} eventTypes
 * @param {PointerEventInit} [particulars]
 */
function dispatchAtCentre(element, eventTypes, particulars) {
  const centre = centreOf(element);
  const win = /** @type {PageWindow} */ (element.ownerDocument.defaultView);
  for (const type of eventTypes) {
    const EventClass = type.startsWith("mouse") ? win.MouseEvent : win.PointerEvent;
    /** @type {PointerEventInit} */
    const details = {
      bubbles: !type.endsWith("enter"),
      cancelable: true,
      composed: true,
      view: win,
      ...centre,
      pointerType: "mouse",
      isPrimary: true,
      width: 1,
      height: 1,
      detail: 1,
      ...particulars,
    };
    dispatchByPageClock(element, new EventClass(type, details));
  }
}

/**
 * The browser stamps an event with the real time, by which a fast-forwarded long press would be a short one.
 * @param {Element} element
 * @param {Event} event
 */
function dispatchByPageClock(element, event) {
  const win = /** @type {PageWindow} */ (element.ownerDocument.defaultView);
  defineProperty(event, "timeStamp", { value: win.performance.now() });
  dispatch(element, event);
}

module.exports = { click, doubleClick, hover, longPress, rightClick };
