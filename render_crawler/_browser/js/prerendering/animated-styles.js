// An animation that a script has started may hold its element in its last frame, which no attribute shows.

const { Map, keys, realGetComputedStyle } = require("natives");
const { state } = require("state");

const NOT_PROPERTIES = ["offset", "computedOffset", "easing", "composite"];

/** @returns {Map<Element, string>} The declarations that give each element that look. */
function animatedStyles() {
  /** @type {Map<Element, string>} */
  const styles = new Map();
  for (const animation of state.rendering.roots.flatMap((root) => root.getAnimations())) {
    const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
    const isFromStyleSheet = "animationName" in animation || "transitionProperty" in animation;
    if (effect?.target && !effect.pseudoElement && !isFromStyleSheet && animation.playState === "finished") {
      const declarations = [styles.get(effect.target), ...declarationsOf(effect, effect.target)];
      styles.set(effect.target, declarations.filter((each) => each !== undefined).join("; "));
    }
  }
  return styles;
}

/**
 * @param {KeyframeEffect} effect
 * @param {Element} target
 */
function declarationsOf(effect, target) {
  const style = realGetComputedStyle(target);
  const properties = keys(effect.getKeyframes().at(-1) ?? {}).filter((name) => !NOT_PROPERTIES.includes(name));
  const names = properties.map((name) => name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`));
  return names.map((name) => `${name}: ${style.getPropertyValue(name)}`);
}

module.exports = { animatedStyles };
