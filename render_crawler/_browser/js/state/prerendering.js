// The part of the state that the modules in prerendering/ keep.

const { Map, Set, WeakMap, WeakSet } = require("natives");

class Prerendering {
  /** @type {Set<string>} */
  consoleErrors = new Set();
  /** @type {Map<string, Blob>} By their `blob:` address, even if that has been revoked. */
  blobs = new Map();

  /** @type {WeakSet<CSSStyleSheet>} Those whose rules are no longer what their text says. */
  editedSheets = new WeakSet();
  /** @type {WeakMap<CSSStyleSheet | CSSRule, string>} The text from which a script made each. */
  styleSources = new WeakMap();
  /** @type {Map<CSSRule, string>} The rules that a script has had the means to change, with their text before that. */
  readRules = new Map();
  /** @type {WeakMap<EventTarget, Set<string>>} The types of event that each listens for. */
  listenedTypes = new WeakMap();

  /** What the page has done since it was first scrolled. Null until then. */
  sinceScrolling = /** @type {ScrollingTraces | null} */ (null);
  hasReturnedToTop = false;
  hasEndedSvgAnimations = false;

  /** True once the page has read something that differs from one visitor to the next. */
  hasReadVisitor = false;
  /** How much more often it has reached for a storage than called one of its methods. */
  storageAccesses = 0;
  /** @type {boolean | null} Null until the page leaves its path. */
  moveMayDependOnVisitor = null;
}

class ScrollingTraces {
  /** @type {Map<Element, Map<string, string | null>>} The earlier values of the attributes that have changed. */
  oldAttributes = new Map();
  /** @type {WeakSet<Node>} */
  addedNodes = new WeakSet();
  /** @type {WeakSet<Node>} Those in which, at any depth, nodes were added or removed. */
  refilledNodes = new WeakSet();
}

module.exports = { Prerendering, ScrollingTraces };
