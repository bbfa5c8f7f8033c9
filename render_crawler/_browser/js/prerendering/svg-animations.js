// A chart may draw its lines flat, and give them their shape when their SVG animation ends. That takes real time.

const { selectAll } = require("natives");
const { nextRealFrame } = require("rendering/frames");
const { state } = require("state");

const STARTED_BY_SCRIPT = ":is(animate, animateMotion, animateTransform, set)[begin=indefinite]";

/** @returns {Promise<boolean>} Whether the page must settle. It must not a second time. */
async function endSvgAnimations() {
  const animations = state.rendering.roots.flatMap((root) => [...selectAll(root, STARTED_BY_SCRIPT)]);
  if (animations.length === 0 || state.prerendering.hasEndedSvgAnimations) {
    return false;
  }
  state.prerendering.hasEndedSvgAnimations = true;
  // An animation begins, and ends, only with a frame.
  await nextRealFrame();
  for (const animation of animations) {
    /** @type {SVGAnimationElement} */ (animation).endElement?.();
  }
  await nextRealFrame();
  return true;
}

module.exports = { endSvgAnimations };
