// Gives a page the first signs of a visitor. Speed plug-ins hold all scripts back until then.
//
// Events that any script could send come first, and cost nothing. Real input and presses follow, unless earlier pages
// with the same listeners have had them in vain.

const { contentSize } = require("dom/content");
const { INPUT_EVENTS, heardInput } = require("dom/listeners");
const { Event, Math, Promise, defineProperty, dispatch, listen, selectAll } = require("natives");
const { listensToScrolling } = require("scrolling/containers");
const { state } = require("state");
const { checksumOf } = require("text");
const { isKnownInVain, noteInVain, noteUseful, optionalKey } = require("waiting/optional-waits");

const { KeyboardEvent, MouseEvent, PointerEvent, Touch, TouchEvent, WheelEvent } = window;

/** Some plug-ins ignore the first, since a browser sends one to a page that loads under a resting pointer. */
const MOVES = 3;
/** It does nothing by itself, wherever the focus is. */
const HARMLESS_KEY = { key: "Shift", code: "ShiftLeft", keyCode: 16 };
/** A press anywhere else closes these, and their text would be lost. */
const DISMISSIBLE = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true], :popover-open";
/** To a page, these say that the visitor is about to leave. */
const LEAVING_EVENTS = ["mouseout", "mouseleave", "pointerout", "pointerleave"];
const SHIELD_STYLE = "all: initial !important; position: fixed !important; inset: 0 !important";

/** @returns {boolean} Whether the page may react in ways that only Python sees, such as by `import()`. */
function simulateInput() {
  const heard = heardInput();
  const target = document.body ?? document;
  if (heard.size > 0) {
    pretendUserActivation();
  }
  for (let move = 1; move <= MOVES; move++) {
    const types = move === 1 ? [...INPUT_EVENTS.hover, ...INPUT_EVENTS.move] : INPUT_EVENTS.move;
    for (const type of types.filter((name) => heard.has(name))) {
      sendMouseEvent(target, type, move);
    }
  }
  if (heard.has("wheel")) {
    // Upwards, where there is nothing to turn to.
    dispatch(target, new WheelEvent("wheel", { bubbles: true, deltaY: -1 }));
  }
  for (const type of INPUT_EVENTS.key.filter((name) => heard.has(name))) {
    dispatch(target, new KeyboardEvent(type, { bubbles: true, ...HARMLESS_KEY }));
  }
  return [...INPUT_EVENTS.hover, ...INPUT_EVENTS.move].some((type) => heard.has(type));
}

/** The browser counts neither a script's events nor the Shift key as an act of the visitor. */
function pretendUserActivation() {
  for (const name of ["hasBeenActive", "isActive"]) {
    defineProperty(navigator.userActivation, name, { configurable: true, value: true });
  }
}

/**
 * @param {EventTarget} target
 * @param {string} type
 * @param {number} move
 */
function sendMouseEvent(target, type, move) {
  const EventClass = type.startsWith("mouse") ? MouseEvent : PointerEvent;
  const details = { clientX: move, clientY: window.innerHeight / 2, movementX: 1, pointerType: "mouse" };
  const event = new EventClass(type, { bubbles: !type.endsWith("enter"), ...details });
  // An event that does not bubble is sent to each element that the pointer enters.
  for (const entered of event.bubbles ? [target] : [document, document.documentElement ?? document, target]) {
    dispatch(entered, event);
  }
}

/** @returns {Promise<boolean>} False if the page was spared it. */
async function giveRealInput() {
  const heard = heardInput();
  // A document without a body, such as an SVG picture, cannot hold the shield.
  if (heard.size === 0 || !document.body) {
    return false;
  }
  const key = optionalKey(`input ${fingerprintOf(heard)}`);
  if (isKnownInVain(key)) {
    return false;
  }
  state.view.scrolling.inputTrial = { key, size: sizeWithScripts() };

  const mayPress = ![...selectAll(document, DISMISSIBLE)].some((element) => element.checkVisibility());
  const hearsAny = (/** @type {string[]} */ types) => types.some((type) => heard.has(type));
  const shield = raiseShield();
  try {
    const at = { x: MOVES + 1, y: Math.round(window.innerHeight / 2) };
    const isShielded = document.elementFromPoint(at.x, at.y) === shield;
    await askForInput({
      ...at,
      wheel: heard.has("wheel"),
      key: hearsAny(INPUT_EVENTS.key),
      press: mayPress && isShielded && hearsAny(INPUT_EVENTS.press),
    });
    // A browser without a touch screen sends none of these.
    for (const type of INPUT_EVENTS.touch.filter((name) => mayPress && heard.has(name))) {
      sendTouchEvent(shield, type);
    }
  } finally {
    shield.remove();
  }
  return true;
}

/** @param {Map<string, string>} heard */
function fingerprintOf(heard) {
  const sources = [...heard.values()].join();
  return `${checksumOf(sources)} ${[...heard.keys()].join()}`;
}

/** An element over all others takes the input, so that none of the page's is pointed at or pressed. */
function raiseShield() {
  const shield = document.createElement("div");
  shield.popover = "manual";
  shield.style.cssText = SHIELD_STYLE;
  // Or else the press would take the focus from a field, which may then show an error.
  listen(shield, "mousedown", (event) => event.preventDefault());
  for (const type of LEAVING_EVENTS) {
    listen(window, type, (event) => shield.isConnected && event.stopImmediatePropagation(), { capture: true });
  }
  // Outside the body, whose own handlers count as controls.
  document.documentElement.append(shield);
  shield.showPopover();
  return shield;
}

/**
 * Only the browser can send events that are `isTrusted`.
 * @param {{ x: number, y: number, wheel: boolean, key: boolean, press: boolean }} input See real_input.py.
 * @returns {Promise<void>}
 */
function askForInput(input) {
  return new Promise((resolve) => {
    state.call.onResume = resolve;
    state.call.interrupt?.({ wantsInput: input });
  });
}

/**
 * @param {Element} target
 * @param {string} type
 */
function sendTouchEvent(target, type) {
  const touches = [new Touch({ identifier: 0, target, clientX: 1, clientY: window.innerHeight / 2 })];
  dispatch(target, new TouchEvent(type, { bubbles: true, touches, changedTouches: touches }));
}

function sizeWithScripts() {
  const { letters, links } = contentSize();
  return letters + links + selectAll(document, "script[src]").length;
}

/** To be called once the page has settled after the input. */
function judgeInput() {
  const { scrolling } = state.view;
  if (scrolling.inputTrial) {
    const { key, size } = scrolling.inputTrial;
    const note = sizeWithScripts() === size ? noteInVain : noteUseful;
    note(key);
    scrolling.inputTrial = null;
  }
}

/** A page that fits the screen cannot be scrolled, but may still wait for that. */
function simulateScrollOfShortPage() {
  const page = document.scrollingElement;
  const isHeard = [window, document].some(listensToScrolling);
  if (isHeard && page && page.scrollHeight <= page.clientHeight) {
    dispatch(document, new Event("scroll", { bubbles: true }));
    return true;
  }
  return false;
}

module.exports = { giveRealInput, judgeInput, simulateInput, simulateScrollOfShortPage };
