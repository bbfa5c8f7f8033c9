// The part of a page view's state that exploring keeps: clicking, forms and trying fragments.

const { Map, Set, WeakSet } = require("natives");

/** @import { Control } from "clicking/control-list" */
/** @import { Link } from "dom/links" */

class ClickProgress {
  /** @type {Map<string, { element: Element, via: Link["via"] }>} Those that name no element, with a link to each. */
  looseFragments = new Map();
  /** @type {Map<string, Control>} The latest list of controls, by key. */
  controls = new Map();
  /** @type {Set<HTMLFormElement>} Those that a script was kept from sending. */
  sentForms = new Set();
  /** Whether anything at all has changed since that list was made. Even a class may show another control. */
  pageChanged = false;
  /** The words on the control that is being clicked, which name whatever it navigates to. */
  activeLabel = "";
  /** @type {string | null} The route that it tried to move the app to, if any. */
  attemptedRoute = null;
  /** Whether the app is let move there, so that its view can be read. */
  followsRoute = false;
  /** @type {{ url: string, state: unknown } | null} The entry in the history to come back to. */
  ownRoute = null;
  /** @type {Set<string>} The other documents that the page was kept from going to. */
  leftFor = new Set();
  /** @type {WeakSet<Element>} Those that set a timer when pressed, and cleared it when let go. */
  waitsForLongPress = new WeakSet();
  /** @type {WeakSet<EventTarget>} Those with a listener that asks whether the visitor is sure. */
  confirmedLinks = new WeakSet();
  /** Whether most of the page's content is fixed to the screen. */
  isLaidOutFixed = false;
  /** How many messages the page was kept from sending over its sockets. */
  heldMessages = 0;
}

module.exports = { ClickProgress };
