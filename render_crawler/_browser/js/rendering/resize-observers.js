// Calls the page's ResizeObservers, which the browser does only with a frame.

const { ELEMENT_NODE, Map, Math, WeakMap, apply, realGetComputedStyle } = require("natives");
const { watchConstructor, watchMethod } = require("patching");
const { state } = require("state");

/** @import { PageWindow } from "patching" */

/**
 * @typedef {object} SizeWatch
 * @property {ResizeObserverCallback} callback
 * @property {Map<Element, string | null>} reportedSizes Null for an element whose size has not been reported yet.
 */

/** @param {PageWindow} win */
function watchResizeObservers(win) {
  const { resizeObservers } = state.rendering;
  const { prototype } = win.ResizeObserver;
  /** @type {WeakMap<ResizeObserver, ResizeObserverCallback>} */
  const callbacks = new WeakMap();

  watchConstructor(win, "ResizeObserver", (observer, [callback]) => callbacks.set(observer, callback));
  watchMethod(prototype, "observe", (observer, [target]) => {
    const callback = callbacks.get(observer);
    if (callback && !resizeObservers.has(observer)) {
      resizeObservers.set(observer, { callback, reportedSizes: new Map() });
    }
    if (target?.nodeType === ELEMENT_NODE) {
      resizeObservers.get(observer)?.reportedSizes.set(target, null);
    }
    state.dom.changes++;
  });
  watchMethod(prototype, "unobserve", (observer, [target]) =>
    resizeObservers.get(observer)?.reportedSizes.delete(target),
  );
  watchMethod(prototype, "disconnect", (observer) => resizeObservers.delete(observer));
}

/** @returns {boolean} Whether any observer was called. */
function reportChangedSizes() {
  let anyChanged = false;
  for (const [observer, { callback, reportedSizes }] of state.rendering.resizeObservers) {
    const changedEntries = takeChangedEntries(reportedSizes);
    if (changedEntries.length === 0) {
      continue;
    }
    anyChanged = true;
    try {
      apply(callback, observer, [changedEntries, observer]);
    } catch (error) {
      reportError(error);
    }
  }
  return anyChanged;
}

/** @param {SizeWatch["reportedSizes"]} reportedSizes Is brought up to date. */
function takeChangedEntries(reportedSizes) {
  const changedEntries = [];
  for (const [target, reportedSize] of reportedSizes) {
    const size = `${target.clientWidth} ${target.clientHeight}`;
    if (size !== reportedSize) {
      changedEntries.push(resizeEntry(target));
      reportedSizes.set(target, size);
    }
  }
  return changedEntries;
}

/**
 * @param {Element} target
 * @returns {ResizeObserverEntry}
 */
function resizeEntry(target) {
  const borderRect = target.getBoundingClientRect();
  const style = realGetComputedStyle(target);
  const left = pixels(style.paddingLeft);
  const top = pixels(style.paddingTop);
  const width = Math.max(0, target.clientWidth - left - pixels(style.paddingRight));
  const height = Math.max(0, target.clientHeight - top - pixels(style.paddingBottom));
  const contentRect = new DOMRectReadOnly(left, top, width, height);
  return {
    target,
    contentRect,
    borderBoxSize: boxSizes(borderRect),
    contentBoxSize: boxSizes(contentRect),
    devicePixelContentBoxSize: boxSizes(contentRect),
  };
}

/** @param {string} cssLength Empty for an element that is not in a document. */
function pixels(cssLength) {
  return parseFloat(cssLength) || 0;
}

/** @param {DOMRectReadOnly} rect */
function boxSizes(rect) {
  return [{ inlineSize: rect.width, blockSize: rect.height }];
}

module.exports = { reportChangedSizes, watchResizeObservers };
