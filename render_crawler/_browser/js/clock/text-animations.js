// Lets count-ups and typewriter effects reach their end, which may lie beyond the budget for timers.
// They are known by what they do: quick timers that keep changing the page.

const { QUICK_DELAY_MS, pageNow } = require("clock/timer");
const config = require("config");
const { Math, realNow } = require("natives");
const { Phase, state } = require("state");
const { untilQuiet } = require("waiting/quiet");

/** @import { Timer } from "clock/timer" */

/** An animation is over once it has changed nothing for this long. One that eases out has long gaps at its end. */
const MAX_GAP_MS = 2500;
/** Timers up to this long are run too, since a typewriter pauses between lines. */
const MAX_PAUSE_MS = 1500;
/** What goes on for longer, on the page's clock, is endless. */
const MAX_ANIMATION_MS = config.plain ? 6000 : 15000;
const MAX_REAL_MS = config.plain ? Infinity : 2000;
/** Until something changes, there may be no animation at all, but only a loop that draws on a canvas. */
const MAX_REAL_MS_WITHOUT_CHANGE = config.plain ? Infinity : 100;

/** Whether `playTextAnimations` has anything to do. It has once at the end of loading, and once after scrolling. */
function hasTextAnimation() {
  const { phase, scrolling, textAnimationsPlayedIn } = state.view;
  const hasScrolledToEnd = phase === Phase.SCROLLING && scrolling.isAtEnd && scrolling.wasDisturbed;
  if (textAnimationsPlayedIn === phase || !(phase === Phase.LOADING || hasScrolledToEnd)) {
    return false;
  }
  // One that scrolling has started may not have changed anything yet.
  return nextAnimationTimer(hasScrolledToEnd ? pageNow() : -Infinity) !== null;
}

/** @param {(timer: Timer, isChanging: boolean) => Promise<void>} runTimer */
async function playTextAnimations(runTimer) {
  const { view, dom } = state;
  view.textAnimationsPlayedIn = view.phase;
  const began = pageNow();
  const reallyBegan = realNow();
  const mayHaveStartedAt = view.phase === Phase.SCROLLING ? began : -Infinity;

  let timer = nextAnimationTimer(mayHaveStartedAt);
  while (timer && state.view === view && !view.redirect && pageNow() - began < MAX_ANIMATION_MS) {
    const hasChanged = dom.animatedAt > began - MAX_GAP_MS;
    if (realNow() - reallyBegan > (hasChanged ? MAX_REAL_MS : MAX_REAL_MS_WITHOUT_CHANGE)) {
      return;
    }
    await runTimer(timer, pageNow() - dom.animatedAt < QUICK_DELAY_MS);
    if (state.waiting.pending.size > 0) {
      await untilQuiet();
    }
    timer = nextAnimationTimer(mayHaveStartedAt);
  }
}

/**
 * @param {number} mayHaveStartedAt On the page's clock.
 * @returns {Timer | null} The timer that is due first, for as long as an animation may be running.
 */
function nextAnimationTimer(mayHaveStartedAt) {
  const { animatedAt } = state.dom;
  const now = pageNow();
  if (now - Math.max(animatedAt, mayHaveStartedAt) > MAX_GAP_MS) {
    return null;
  }
  const timers = [...state.clock.timers].filter((timer) => timer.delay <= MAX_PAUSE_MS && !timer.host.win.closed);
  const isPausing = now - animatedAt <= MAX_GAP_MS && timers.some((timer) => !timer.repeats);
  if (!isPausing && !timers.some((timer) => timer.delay <= QUICK_DELAY_MS)) {
    return null;
  }
  return timers.reduce((first, timer) => (timer.due < first.due ? timer : first));
}

module.exports = { hasTextAnimation, playTextAnimations };
