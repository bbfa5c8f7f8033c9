// The browser's own functions, taken before the page's scripts run. Pages replace builtins, and this script replaces
// some too, so other modules import these instead of using the globals. The linter checks that for the constructors.

const { Boolean, Map, Math, Number, Promise, Proxy, Set, String, Symbol, WeakMap, WeakSet } = window;
const { DOMParser, Event, MutationObserver, URL } = window;
const { apply, construct, defineProperty, deleteProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
const getProperty = Reflect.get;
const { assign, entries, fromEntries, keys } = Object;
const { isArray } = Array;
const { stringify } = JSON;

/** Unlike an assignment, this does not throw if the page has made the property read-only. */
const trySet = Reflect.set;

/**
 * Turns a method into a function that takes the object as its first argument.
 * @template {unknown[]} Args
 * @template Result
 * @param {(...args: Args) => Result} method
 * @returns {(target: unknown, ...args: Args) => Result}
 */
function unbound(method) {
  return (target, ...args) => apply(method, target, args);
}

/**
 * @template {object} Owner
 * @template {keyof Owner} Name
 * @param {Owner} owner
 * @param {Name} name
 * @returns {(target: Owner) => Owner[Name]}
 */
function unboundGetter(owner, name) {
  const descriptor = /** @type {{ get: () => Owner[Name] }} */ (getOwnPropertyDescriptor(owner, name));
  return unbound(descriptor.get);
}

/**
 * @template {object} Owner
 * @template {keyof Owner} Name
 * @param {Owner} owner
 * @param {Name} name
 * @returns {(target: Owner, value: Owner[Name]) => void}
 */
function unboundSetter(owner, name) {
  const descriptor = /** @type {{ set: (value: Owner[Name]) => void }} */ (getOwnPropertyDescriptor(owner, name));
  return unbound(descriptor.set);
}

// The page's own clock and timers are fast-forwarded. These keep real time.
const realNow = performance.now.bind(performance);
const realSetTimeout = setTimeout.bind(window);
const realClearTimeout = clearTimeout.bind(window);
const realRequestAnimationFrame = requestAnimationFrame.bind(window);

const realGetComputedStyle = getComputedStyle.bind(window);

/**
 * @type {<Value>(
 *   promise: Promise<Value>,
 *   onValue?: (value: Value) => unknown,
 *   onError?: (error: unknown) => unknown,
 * ) => Promise<unknown>}
 */
const then = unbound(/** @type {(...handlers: unknown[]) => Promise<unknown>} */ (Promise.prototype.then));

/**
 * @type {<Kind extends Event>(
 *   target: EventTarget,
 *   type: string,
 *   listener: (event: Kind) => void,
 *   options?: AddEventListenerOptions,
 * ) => void}
 */
const listen = unbound(
  /** @type {(type: string, ...rest: unknown[]) => void} */ (EventTarget.prototype.addEventListener),
);

const dispatch = unbound(EventTarget.prototype.dispatchEvent);
const postToPort = unbound(MessagePort.prototype.postMessage);
const sourceOf = unbound(Function.prototype.toString);
const getAttribute = unbound(Element.prototype.getAttribute);
const matches = unbound(Element.prototype.matches);
const boxOf = unbound(Element.prototype.getBoundingClientRect);
const closest = unbound(Element.prototype.closest);
const isReallyHidden = unboundGetter(Document.prototype, "hidden");
const isReallyComplete = unboundGetter(HTMLImageElement.prototype, "complete");
const textOf = unboundGetter(Node.prototype, "textContent");
const nodeTypeOf = unboundGetter(Node.prototype, "nodeType");
// In a form, a field's name hides the property of that name.
const attributesOf = unboundGetter(Element.prototype, "attributes");
const childNodesOf = unboundGetter(Node.prototype, "childNodes");
// To ask an image itself for its size would count as the page measuring it.
const clientHeightOf = unboundGetter(Element.prototype, "clientHeight");
const clientWidthOf = unboundGetter(Element.prototype, "clientWidth");

const { ELEMENT_NODE, DOCUMENT_NODE, TEXT_NODE } = Node;
const selectInElement = unbound(Element.prototype.querySelectorAll);
const selectInDocument = unbound(Document.prototype.querySelectorAll);
const selectInFragment = unbound(DocumentFragment.prototype.querySelectorAll);

/**
 * @param {Element | Document | ShadowRoot} root
 * @param {string} selector
 */
function selectAll(root, selector) {
  switch (nodeTypeOf(root)) {
    case ELEMENT_NODE:
      return selectInElement(root, selector);
    case DOCUMENT_NODE:
      return selectInDocument(root, selector);
    default:
      return selectInFragment(root, selector);
  }
}

module.exports = {
  Boolean,
  DOMParser,
  ELEMENT_NODE,
  Event,
  Map,
  Math,
  MutationObserver,
  Number,
  Promise,
  Proxy,
  Set,
  String,
  Symbol,
  TEXT_NODE,
  URL,
  WeakMap,
  WeakSet,
  apply,
  assign,
  attributesOf,
  boxOf,
  childNodesOf,
  clientHeightOf,
  clientWidthOf,
  closest,
  construct,
  defineProperty,
  deleteProperty,
  dispatch,
  entries,
  fromEntries,
  getAttribute,
  getOwnPropertyDescriptor,
  getProperty,
  getPrototypeOf,
  isArray,
  isReallyComplete,
  isReallyHidden,
  keys,
  listen,
  matches,
  nodeTypeOf,
  ownKeys,
  postToPort,
  realClearTimeout,
  realGetComputedStyle,
  realNow,
  realRequestAnimationFrame,
  realSetTimeout,
  selectAll,
  sourceOf,
  stringify,
  textOf,
  then,
  trySet,
  unbound,
  unboundGetter,
  unboundSetter,
};
