// Scrolls from one target of an IntersectionObserver to the next.

const config = require("config");
const { isFrame, isTag } = require("dom/elements");
const { Boolean, boxOf, selectAll } = require("natives");
const { MAX_FEED_LOADS } = require("scrolling/containers");
const { state } = require("state");
const { TIMEOUT_MS, beginWait, endOnEvent } = require("waiting/pending");

const rowLog = config.readsWhatIsShown ? require("content/row-log") : null;

/** Brings into view the next target that is out of it. False if all have been shown. */
function scrollToNextTarget() {
  const { scrolling } = state.view;
  if (scrollToQueuedTarget()) {
    return true;
  }
  if (scrolling.targetQueueRefills >= MAX_FEED_LOADS) {
    scrolling.wasCutShort = true;
    return false;
  }
  scrolling.targetQueueRefills++;
  queueUnshownTargets();
  return scrollToQueuedTarget();
}

function queueUnshownTargets() {
  const { intersectionTargets } = state.rendering;
  const { shownTargets, targetQueue } = state.view.scrolling;
  for (const target of intersectionTargets.keys()) {
    if (!target.isConnected) {
      intersectionTargets.delete(target);
    } else if (!shownTargets.has(target)) {
      targetQueue.push(target);
    }
  }
  if (config.plain) {
    const lazyElements = [...selectAll(document, "[loading=lazy]")];
    targetQueue.push(...lazyElements.filter((element) => isAwaitedLazily(element) && !shownTargets.has(element)));
  }
}

/**
 * The browser loads a lazy frame or image only when it comes near the screen. An image matters if a script awaits it.
 * @param {Element} element
 */
function isAwaitedLazily(element) {
  if (!config.plain || !(isFrame(element) || isTag(element, "img")) || element.loading !== "lazy") {
    return false;
  }
  if (isFrame(element)) {
    return element.src !== "" && element.contentDocument?.URL === "about:blank";
  }
  return !element.complete && (Boolean(element.onload) || state.listeners.load.has(element));
}

function scrollToQueuedTarget() {
  const { shownTargets, targetQueue, targetsShownInLastStep } = state.view.scrolling;
  while (targetQueue.length > 0) {
    const target = targetQueue.shift();
    if (!target?.isConnected || !(state.rendering.intersectionTargets.has(target) || isAwaitedLazily(target))) {
      continue;
    }
    shownTargets.add(target);
    targetsShownInLastStep.set(target, screenPositionOf(target));
    if (scrollIntoView(target)) {
      for (const shown of targetsShownInLastStep.keys()) {
        targetsShownInLastStep.set(shown, screenPositionOf(shown));
      }
      if (isAwaitedLazily(target)) {
        const work = { what: "a lazy frame or image", timeoutMs: TIMEOUT_MS.image, key: "lazy element" };
        endOnEvent(target, ["load", "error"], beginWait(work));
      }
      return true;
    }
  }
  return false;
}

/**
 * False if the target was in view already.
 * @param {Element} target
 */
function scrollIntoView(target) {
  rowLog?.noteRowsAround(target);
  const before = boxOf(target);
  target.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const after = boxOf(target);
  if (before.top === after.top && before.left === after.left) {
    return false;
  }
  target.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  return true;
}

/** What the last step added to the page may have pushed the element that asks for more out of view again. */
function forgetLastTargetsIfPageChanged() {
  const { scrolling } = state.view;
  if (state.dom.changes !== scrolling.domChangesAtLastStep) {
    for (const [target, position] of scrolling.targetsShownInLastStep) {
      if (screenPositionOf(target) !== position) {
        scrolling.shownTargets.delete(target);
      }
    }
  }
  scrolling.targetsShownInLastStep.clear();
}

/** @param {Element} target */
function screenPositionOf(target) {
  const { top, left } = boxOf(target);
  return `${top} ${left}`;
}

module.exports = { forgetLastTargetsIfPageChanged, scrollToNextTarget };
