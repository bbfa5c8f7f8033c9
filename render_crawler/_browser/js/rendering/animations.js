// Ends short animations and transitions at once, since pages wait for their ends.

const { MAX_SHORT_DELAY_MS } = require("clock/timer");
const { Event, Math, Number, apply, dispatch, isReallyHidden } = require("natives");
const { wrapMethod } = require("patching");
const { state } = require("state");

/** @import { PageWindow } from "patching" */

/** Each root has to be asked for its animations, and some pages have thousands of shadow roots. */
const MAX_ANIMATION_ROOTS = 300;

/** @param {PageWindow} win */
function watchAnimations(win) {
  const { roots } = state.rendering;
  roots.push(win.document);
  wrapMethod(win.Element.prototype, "attachShadow", (attachShadow) => {
    return function (...args) {
      const root = apply(attachShadow, this, args);
      if (roots.length < MAX_ANIMATION_ROOTS) {
        roots.push(root);
      }
      return root;
    };
  });
}

/** Asking for animations brings styles up to date, as a frame would, which is what starts them. */
function noteRunningAnimations() {
  for (const root of state.rendering.roots) {
    for (const animation of root.getAnimations()) {
      if (endsSoon(animation)) {
        state.rendering.animations.add(animation);
      }
    }
  }
}

/** @param {Animation} animation */
function endsSoon(animation) {
  if (animation.playState !== "running" || animation.playbackRate === 0) {
    return false;
  }
  return remainingMsOf(animation) <= MAX_SHORT_DELAY_MS;
}

/**
 * Not a number for an animation that follows scrolling instead of time.
 * @param {Animation} animation
 */
function remainingMsOf(animation) {
  return Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);
}

/** How long the first of the short animations has yet to run. Null if none is running. */
function remainingAnimationMs() {
  const { animations } = state.rendering;
  animations.clear();
  noteRunningAnimations();
  return animations.size > 0 ? Math.min(...[...animations].map(remainingMsOf)) : null;
}

/** Of those that were last seen running. */
function hasUnstartedAnimation() {
  return [...state.rendering.animations].some(({ pending }) => pending);
}

/** @returns {boolean} Whether there were any. */
function finishAnimations() {
  const { animations } = state.rendering;
  noteRunningAnimations();
  const ending = [...animations].filter(({ playState }) => playState === "running" || playState === "finished");
  animations.clear();
  for (const animation of ending) {
    animation.finish();
    if (isReallyHidden(document)) {
      dispatchEndEvents(animation);
    }
  }
  return ending.length > 0;
}

/**
 * The browser sends these only with a frame.
 * @param {Animation & Partial<CSSAnimation & CSSTransition>} animation
 */
function dispatchEndEvents(animation) {
  const { animationName, transitionProperty } = animation;
  const effect = /** @type {KeyframeEffect} */ (animation.effect);
  const pseudoElement = effect.pseudoElement ?? "";
  if (animationName && effect.target) {
    dispatch(effect.target, new AnimationEvent("animationend", { bubbles: true, animationName, pseudoElement }));
  }
  if (transitionProperty && effect.target) {
    const details = { bubbles: true, propertyName: transitionProperty, pseudoElement };
    dispatch(effect.target, new TransitionEvent("transitionend", details));
  }
  dispatch(animation, new Event("finish"));
}

module.exports = {
  finishAnimations,
  hasUnstartedAnimation,
  noteRunningAnimations,
  remainingAnimationMs,
  watchAnimations,
};
