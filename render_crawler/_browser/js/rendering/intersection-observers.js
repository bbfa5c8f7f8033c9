// Keeps track of the elements that the page wants to hear about when they come into view.

const { ELEMENT_NODE, Set } = require("natives");
const { watchMethod } = require("patching");
const { state } = require("state");

/** @import { PageWindow } from "patching" */

/** @param {PageWindow} win */
function watchIntersectionObservers(win) {
  const { prototype } = win.IntersectionObserver;
  watchMethod(prototype, "observe", (observer, [target]) => {
    if (target?.nodeType === ELEMENT_NODE) {
      addTarget(observer, target);
    }
    state.dom.changes++;
  });
  watchMethod(prototype, "unobserve", (observer, [target]) => removeTarget(observer, target));
  watchMethod(prototype, "disconnect", (observer) => {
    for (const target of state.rendering.intersectionTargets.keys()) {
      removeTarget(observer, target);
    }
  });
}

/**
 * @param {IntersectionObserver} observer
 * @param {Element} target
 */
function addTarget(observer, target) {
  const { intersectionTargets } = state.rendering;
  const observers = intersectionTargets.get(target) ?? new Set();
  observers.add(observer);
  intersectionTargets.set(target, observers);
}

/**
 * @param {IntersectionObserver} observer
 * @param {Element} target
 */
function removeTarget(observer, target) {
  const { intersectionTargets } = state.rendering;
  const observers = intersectionTargets.get(target);
  observers?.delete(observer);
  if (observers?.size === 0) {
    intersectionTargets.delete(target);
  }
}

module.exports = { watchIntersectionObservers };
