// The files in this folder are joined into one function that runs in every frame before the page's own scripts.
// `config` comes from agent.py. Pages replace builtins, so everything that we rely on is taken here first.

const { Map, Set, WeakSet, WeakMap, Promise, Proxy, URL, Event, Math, String, MutationObserver, DOMParser } = window;
const { apply, construct, defineProperty, getOwnPropertyDescriptor } = Reflect;
const unbound = (method) => (target, ...args) => apply(method, target, args);
const getter = (prototype, name) => unbound(getOwnPropertyDescriptor(prototype, name).get);

const realNow = performance.now.bind(performance);
const realTimeout = setTimeout.bind(window);
const realClearTimeout = clearTimeout.bind(window);
const realFrame = requestAnimationFrame.bind(window);
const then = unbound(Promise.prototype.then);
const listen = unbound(EventTarget.prototype.addEventListener);
const dispatch = unbound(EventTarget.prototype.dispatchEvent);
const postToPort = unbound(MessagePort.prototype.postMessage);
const sourceOf = unbound(Function.prototype.toString);
const attribute = unbound(Element.prototype.getAttribute);
const matches = unbound(Element.prototype.matches);
const closest = unbound(Element.prototype.closest);
const clearStorage = unbound(Storage.prototype.clear);
const sessionOf = getter(window, "sessionStorage");
const isHidden = getter(Document.prototype, "hidden");
const textOf = getter(Node.prototype, "textContent");
const selectors = {
  1: unbound(Element.prototype.querySelectorAll),
  9: unbound(Document.prototype.querySelectorAll),
  11: unbound(DocumentFragment.prototype.querySelectorAll),
};
const nodeType = getter(Node.prototype, "nodeType");
const select = (root, selector) => selectors[nodeType(root)](root, selector);

/** Replaces a method with `make(original)`, where this browser has it. */
function wrap(owner, name, make) {
  const original = owner?.[name];
  if (typeof original === "function") owner[name] = make(original);
}

/** Calls `seen(instance, args)` after each `new owner[name](...args)`. */
function watchConstructor(owner, name, seen) {
  wrap(owner, name, (original) => {
    const watched = new Proxy(original, {
      construct(target, args, newTarget) {
        const instance = construct(target, args, newTarget);
        seen(instance, args);
        return instance;
      },
    });
    original.prototype.constructor = watched;
    return watched;
  });
}

/** Calls `seen(self, args)` before each call of the method. */
function watchMethod(owner, name, seen) {
  wrap(owner, name, (original) => function (...args) {
    seen(this, args);
    return apply(original, this, args);
  });
}

function absolute(address, base) {
  try {
    return new URL(address, base);
  } catch {
    return null;
  }
}

function tidy(text, length) {
  return String(text).slice(0, 10 * length).replace(/\s+/g, " ").trim().slice(0, length).toWellFormed();
}

// "load", then "scroll" and "click"; "over" once the page has been read.
let phase = "load";
