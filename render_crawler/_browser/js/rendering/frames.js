// Gives a page what it expects of an animation frame. The ends of animations and the sizes of elements are simulated;
// only IntersectionObserver needs real frames, for which the tab must be shown.

const config = require("config");
const {
  Promise,
  isReallyHidden,
  realClearTimeout,
  realNow,
  realRequestAnimationFrame,
  realSetTimeout,
} = require("natives");
const { finishAnimations } = require("rendering/animations");
const { reportChangedSizes } = require("rendering/resize-observers");
const { state } = require("state");
const { Ending, logWait } = require("waiting/log");

const FRAME_TIMEOUT_MS = 5000;

/** @returns {Promise<void>} */
function nextRealFrame() {
  const wait = { what: "the browser to render a frame", began: realNow() };
  return new Promise((resolve) => {
    let hasTimedOut = false;
    const timeout = realSetTimeout(() => {
      hasTimedOut = true;
      state.rendering.isFrameOverdue = true;
      logWait(wait, Ending.GAVE_UP);
      resolve();
    }, FRAME_TIMEOUT_MS);
    realRequestAnimationFrame(() => {
      state.rendering.isFrameOverdue = false;
      if (!hasTimedOut) {
        realClearTimeout(timeout);
        logWait(wait, Ending.FINISHED);
        resolve();
      }
    });
    if (isReallyHidden(document)) {
      state.call.interrupt?.(config.wantsFrame);
    }
  });
}

/** Does what the next frame would. False if that is nothing. */
async function renderFrameIfNeeded() {
  const { dom, rendering } = state;
  const animationsEnded = !config.plain && finishAnimations();
  const isHidden = isReallyHidden(document);
  if (isHidden && !config.plain) {
    const sizesChanged = reportChangedSizes();
    if (sizesChanged || animationsEnded) {
      return true;
    }
  }
  const domChanged = rendering.domChangesAtLastFrame !== dom.changes;
  // In a tab that is shown, every kind of observer is left to the browser.
  const mayHaveObservers = rendering.intersectionTargets.size > 0 || !isHidden;
  const needsRealFrame = animationsEnded || (domChanged && mayHaveObservers);
  if (!needsRealFrame) {
    return false;
  }
  rendering.domChangesAtLastFrame = dom.changes;
  await nextRealFrame();
  return true;
}

module.exports = { nextRealFrame, renderFrameIfNeeded };
