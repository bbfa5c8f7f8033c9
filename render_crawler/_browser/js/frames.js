// What a page expects of being drawn. Tabs stay hidden, which spares them painting and most layout, so the ends of
// animations and the sizes of elements are reported from here. Only IntersectionObserver gets real frames.

const SEARCHED_SHADOW_ROOTS = 300;

// Each element that an IntersectionObserver watches, with those observers.
const observedTargets = new Map();
// By ResizeObserver: its callback, and the last size reported for each element.
const resizeObservers = new Map();
const animations = new Set();
const animatedRoots = [document];
let framedAt = 0;

// The call under way breaks off to have the tab shown.
let askForFrame = () => {};

function nextFrame() {
  return new Promise((resolve) => {
    const fallback = realTimeout(resolve, PATIENCE.frame);
    realFrame(() => {
      realClearTimeout(fallback);
      resolve();
    });
    if (isHidden(document)) askForFrame();
  });
}

/** Brings styles up to date, as a frame would, which is what starts animations and transitions. */
function noteAnimations() {
  for (const root of animatedRoots) {
    for (const animation of root.getAnimations()) {
      const left = animation.effect?.getComputedTiming().endTime - animation.currentTime;
      if (animation.playState === "running" && animation.playbackRate && left <= SHORT_TIMER.load) animations.add(animation);
    }
  }
}

function endAnimations() {
  noteAnimations();
  const ending = [...animations].filter(({ playState }) => playState === "running" || playState === "finished");
  animations.clear();
  for (const animation of ending) {
    animation.finish();
    if (!isHidden(document)) continue;
    const { animationName, transitionProperty: propertyName, effect } = animation;
    const init = { bubbles: true, animationName, propertyName, pseudoElement: effect.pseudoElement ?? "" };
    if (animationName) dispatch(effect.target, new AnimationEvent("animationend", init));
    if (propertyName) dispatch(effect.target, new TransitionEvent("transitionend", init));
    dispatch(animation, new Event("finish"));
  }
  return ending.length > 0;
}

function sizeEntry(target) {
  const outer = target.getBoundingClientRect();
  const style = getComputedStyle(target);
  const [left, right, top, bottom] = ["Left", "Right", "Top", "Bottom"].map((side) => parseFloat(style[`padding${side}`]) || 0);
  const inner = new DOMRectReadOnly(left, top, Math.max(0, target.clientWidth - left - right), Math.max(0, target.clientHeight - top - bottom));
  const box = ({ width, height }) => [{ inlineSize: width, blockSize: height }];
  return { target, contentRect: inner, borderBoxSize: box(outer), contentBoxSize: box(inner), devicePixelContentBoxSize: box(inner) };
}

function reportSizes() {
  let any = false;
  for (const [observer, { callback, sizes }] of resizeObservers) {
    const entries = [];
    for (const [target, reported] of sizes) {
      const size = `${target.clientWidth} ${target.clientHeight}`;
      if (size !== reported) entries.push(sizeEntry(target));
      sizes.set(target, size);
    }
    try {
      if (entries.length) apply(callback, observer, [entries, observer]);
    } catch (error) {
      reportError(error);
    }
    any ||= entries.length > 0;
  }
  return any;
}

/** Does what the next frame would. False if that is nothing. */
async function frame() {
  const ended = endAnimations();
  if (isHidden(document) && (reportSizes() || ended)) return true;
  if (!ended && !((observedTargets.size || !isHidden(document)) && framedAt !== changes)) return false;
  framedAt = changes;
  await nextFrame();
  return true;
}

function installFrames(win) {
  if (win !== window) animatedRoots.push(win.document);
  watchMethod(win.Element.prototype, "attachShadow", (host) => {
    if (animatedRoots.length < SEARCHED_SHADOW_ROOTS) animatedRoots.push({ getAnimations: () => shadowRoots.get(host)?.getAnimations() ?? [] });
  });

  const intersection = win.IntersectionObserver.prototype;
  const forget = (observer, target) => {
    const observers = observedTargets.get(target);
    if (observers?.delete(observer) && !observers.size) observedTargets.delete(target);
  };
  watchMethod(intersection, "observe", (observer, [target]) => {
    if (target?.nodeType === 1) observedTargets.set(target, (observedTargets.get(target) ?? new Set()).add(observer));
    changes++;
  });
  watchMethod(intersection, "unobserve", (observer, [target]) => forget(observer, target));
  watchMethod(intersection, "disconnect", (observer) => observedTargets.forEach((_, target) => forget(observer, target)));

  const callbacks = new WeakMap();
  watchConstructor(win, "ResizeObserver", (observer, [callback]) => callbacks.set(observer, callback));
  const resize = win.ResizeObserver.prototype;
  watchMethod(resize, "observe", (observer, [target]) => {
    if (!resizeObservers.has(observer)) resizeObservers.set(observer, { callback: callbacks.get(observer), sizes: new Map() });
    if (target?.nodeType === 1) resizeObservers.get(observer).sizes.set(target, null);
    changes++;
  });
  watchMethod(resize, "unobserve", (observer, [target]) => resizeObservers.get(observer)?.sizes.delete(target));
  watchMethod(resize, "disconnect", (observer) => resizeObservers.delete(observer));
}
