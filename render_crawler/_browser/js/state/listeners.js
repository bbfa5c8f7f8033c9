// The part of the state that dom/listeners.js keeps: what the page has added listeners to.

const { Set, WeakMap, WeakSet } = require("natives");

class Listeners {
  /** @type {Set<EventTarget>} */
  scroll = new Set();
  /** @type {Set<EventTarget>} */
  scrollCapture = new Set();
  /** @type {WeakMap<EventTarget, Map<string, unknown[]>>} By type, those for input to a page as a whole. */
  input = new WeakMap();
  /** @type {WeakSet<EventTarget>} */
  message = new WeakSet();
  /** @type {WeakSet<EventTarget>} */
  load = new WeakSet();
  /** @type {WeakSet<EventTarget>} */
  click = new WeakSet();
  /** @type {WeakSet<EventTarget>} */
  hover = new WeakSet();
  /** @type {WeakSet<EventTarget>} These listen to every event, so their listeners say nothing about the page. */
  frameworkRoots = new WeakSet();
  /** True if it listens for the back button, or to the Navigation API. */
  followsHistory = false;
}

module.exports = { Listeners };
