// Ways to put this script between the page and the browser's functions.

const { Proxy, apply, construct, defineProperty, getOwnPropertyDescriptor, trySet } = require("natives");

/** @typedef {Window & typeof globalThis} PageWindow The top window, or that of a frame of the same origin. */

/**
 * @template Method
 * @typedef {Method extends (...args: infer Args) => unknown ? Args : never} ArgumentsOf
 */

/**
 * Replaces a method with `makeWrapper(original)`, if this browser has the method.
 * @template {object} Owner
 * @template {keyof Owner} Name
 * @param {Owner | undefined} owner
 * @param {Name} name
 * @param {(original: Owner[Name]) => (this: Owner, ...args: ArgumentsOf<Owner[Name]>) => unknown} makeWrapper
 */
function wrapMethod(owner, name, makeWrapper) {
  const original = owner?.[name];
  if (owner && typeof original === "function") {
    trySet(owner, name, makeWrapper(original));
  }
}

/**
 * Calls `onCall` before each call of the method.
 * @template {object} Owner
 * @template {keyof Owner} Name
 * @param {Owner | undefined} owner
 * @param {Name} name
 * @param {(target: Owner, args: ArgumentsOf<Owner[Name]>) => void} onCall
 */
function watchMethod(owner, name, onCall) {
  wrapMethod(owner, name, (original) => {
    return function (...args) {
      onCall(this, args);
      return apply(/** @type {Function} */ (original), this, args);
    };
  });
}

/**
 * Calls `onRead` before each read of the property, if this browser has it.
 * @template {object} Owner
 * @param {Owner} owner
 * @param {string} name
 * @param {(target: Owner) => void} onRead
 */
function watchGetter(owner, name, onRead) {
  const original = getOwnPropertyDescriptor(owner, name)?.get;
  if (original) {
    defineProperty(owner, name, {
      /** @this {Owner} */
      get() {
        onRead(this);
        return apply(original, this, []);
      },
    });
  }
}

/** @typedef {"EventSource" | "MessageChannel" | "SharedWorker" | "WebSocket" | "Worker"} ConnectionName */

/**
 * Calls `onCreated` after each `new win[name](...args)`.
 * @template {ConnectionName | "MutationObserver" | "ResizeObserver"} Name
 * @param {PageWindow} win
 * @param {Name} name
 * @param {(instance: InstanceType<PageWindow[Name]>, args: ConstructorParameters<PageWindow[Name]>) => void} onCreated
 */
function watchConstructor(win, name, onCreated) {
  const original = win[name];
  if (typeof original !== "function") {
    return;
  }
  const watched = new Proxy(original, {
    construct(target, args, newTarget) {
      const instance = construct(target, args, newTarget);
      onCreated(instance, /** @type {ConstructorParameters<PageWindow[Name]>} */ (args));
      return instance;
    },
  });
  original.prototype.constructor = watched;
  win[name] = watched;
}

function doNothing() {}

module.exports = { doNothing, watchConstructor, watchGetter, watchMethod, wrapMethod };
