// Sends an element the events of a mouse. They go straight to it, so no overlay is in the way.

const { dispatch } = require("natives");

/** @import { PageWindow } from "patching" */

const HOVER_EVENTS = ["pointerover", "pointerenter", "mouseover", "mouseenter", "pointermove", "mousemove"];
const CLICK_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];
const NO_BUTTON = 0;
const MAIN_BUTTON = 1;

/** @param {Element} element */
function hover(element) {
  dispatchAtCentre(element, HOVER_EVENTS);
}

/** @param {Element} element */
function click(element) {
  dispatchAtCentre(element, CLICK_EVENTS);
}

/**
 * @param {Element} element
 * @param {string[]} eventTypes
 */
function dispatchAtCentre(element, eventTypes) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const win = /** @type {PageWindow} */ (element.ownerDocument.defaultView);
  for (const type of eventTypes) {
    const EventClass = type.startsWith("mouse") ? win.MouseEvent : win.PointerEvent;
    /** @type {PointerEventInit} */
    const details = {
      bubbles: !type.endsWith("enter"),
      cancelable: true,
      composed: true,
      view: win,
      clientX: left + width / 2,
      clientY: top + height / 2,
      pointerType: "mouse",
      isPrimary: true,
      width: 1,
      height: 1,
      detail: 1,
      buttons: type.endsWith("down") ? MAIN_BUTTON : NO_BUTTON,
    };
    dispatch(element, new EventClass(type, details));
  }
}

module.exports = { click, hover };
