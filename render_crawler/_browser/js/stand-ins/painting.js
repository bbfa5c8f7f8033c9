// A fast tab is hidden, and transparent while it is shown. These make up for what a page could notice of that.

const { addLastingListener } = require("dom/lasting-listeners");
const { Proxy, apply, entries, getProperty, listen, selectAll, then } = require("natives");
const { wrapMethod } = require("patching");
const { isTransparentBelowRoot } = require("rendering/visibility");
const { nextTurn } = require("waiting/event-loop");
const { TIMEOUT_MS, beginWait } = require("waiting/pending");

/** @import { PageWindow } from "patching" */

const { queueMicrotask } = window;

/** The names of the entries that a first paint brings, by their type. */
const PAINT_ENTRIES = { paint: ["first-paint", "first-contentful-paint"], "largest-contentful-paint": [""] };

function simulatePainting() {
  hideTransparency();
  reportPaints();
  addLastingListener(document, "DOMContentLoaded", autofocus);
}

/** A script may ask whether anything above an element is transparent. */
function hideTransparency() {
  wrapMethod(window, "getComputedStyle", (getComputedStyle) => {
    return function (...args) {
      const style = apply(getComputedStyle, this, args);
      return args[0] === document.documentElement ? asOpaque(style) : style;
    };
  });
  wrapMethod(Element.prototype, "checkVisibility", (checkVisibility) => {
    return function (options) {
      if (!options?.opacityProperty && !options?.checkOpacity) {
        return apply(checkVisibility, this, [options]);
      }
      const otherOptions = { ...options, opacityProperty: false, checkOpacity: false };
      return apply(checkVisibility, this, [otherOptions]) && !isTransparentBelowRoot(this);
    };
  });
}

/** @param {CSSStyleDeclaration} style */
function asOpaque(style) {
  return new Proxy(style, {
    get(_style, name) {
      const value = name === "opacity" ? "1" : getProperty(style, name);
      return typeof value === "function" ? value.bind(style) : value;
    },
  });
}

/** Speed plug-ins hold a page's scripts back until its first paint. */
function reportPaints() {
  window.PerformanceObserver = class PerformanceObserver extends window.PerformanceObserver {
    #callback;
    #isConnected = false;

    /** @param {PerformanceObserverCallback} callback */
    constructor(callback) {
      super(callback);
      this.#callback = callback;
    }

    /** @param {PerformanceObserverInit} options */
    observe(options) {
      super.observe(options);
      const types = options.entryTypes ?? [options.type];
      if (types.some((type) => type && type in PAINT_ENTRIES)) {
        this.#isConnected = true;
        afterFirstPaint(() => this.#isConnected && this.#callback(paintEntryList(types), this));
      }
    }

    disconnect() {
      super.disconnect();
      this.#isConnected = false;
    }
  };
}

/** @param {() => void} callback */
function afterFirstPaint(callback) {
  if (document.readyState === "loading") {
    listen(document, "DOMContentLoaded", () => afterFirstPaint(callback));
    return;
  }
  const endWait = beginWait({ what: null, timeoutMs: TIMEOUT_MS.image });
  then(nextTurn(), () => {
    // There, what the callback throws is reported as the page's error.
    queueMicrotask(callback);
    endWait();
  });
}

/**
 * @param {(string | undefined)[]} types
 * @returns {PerformanceObserverEntryList}
 */
function paintEntryList(types) {
  const startTime = window.performance.now();
  const list = entries(PAINT_ENTRIES)
    .filter(([entryType]) => types.includes(entryType))
    .flatMap(([entryType, names]) => names.map((name) => ({ name, entryType, startTime, duration: 0 })))
    .map((fields) => ({ ...fields, toJSON: () => fields }));
  return {
    getEntries: () => list,
    getEntriesByName: (name) => list.filter((entry) => entry.name === name),
    getEntriesByType: (type) => list.filter((entry) => entry.entryType === type),
  };
}

/** The browser does this when it first renders the page. */
function autofocus() {
  const [element] = selectAll(document, "[autofocus]");
  if (element && document.activeElement === document.body) {
    /** @type {HTMLElement} */ (element).focus({ preventScroll: true });
  }
}

module.exports = { simulatePainting };
