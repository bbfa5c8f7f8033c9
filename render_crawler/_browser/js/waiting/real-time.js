// Plain mode waits in real time for what a fast tab skips, and for answers that no script can see coming.

const { hasTimeLeft, nextTimer } = require("clock/fast-forward");
const { FRAME_MS } = require("clock/timer");
const { Math, realNow } = require("natives");
const { remainingAnimationMs } = require("rendering/animations");
const { Phase, state } = require("state");
const { waitForForeignFrames } = require("waiting/foreign-frames");
const { Ending, logWait } = require("waiting/log");
const { sleepUnlessWoken } = require("waiting/quiet");

/** @import { Timer } from "clock/timer" */

/** A timer that is later than this will never run, as when its frame has gone on to another document. */
const MAX_LATENESS_MS = 1000;

/** How long the page must have been still, and how long that is waited for in all. */
const STILLNESS_MS = {
  [Phase.LOADING]: { needed: 500, atMost: 3000 },
  [Phase.SCROLLING]: { needed: 50, atMost: 200 },
  [Phase.CLICKING]: { needed: 50, atMost: 200 },
  [Phase.FINISHED]: { needed: 0, atMost: 0 },
};

/**
 * Also returns when other work begins, or another timer runs.
 * @param {Timer} timer
 */
async function untilTimerRuns(timer) {
  const began = realNow();
  const waitedMs = await passTime(Math.max(timer.due - began, FRAME_MS));
  const { fastForward } = state.view;
  fastForward.began ||= began;
  fastForward.realMs += waitedMs;
  if (began - timer.due > MAX_LATENESS_MS) {
    state.clock.timers.delete(timer);
  }
}

/**
 * Sleeps at the cost of the timer budget.
 * @param {number} milliseconds
 * @returns {Promise<number>} How long that took.
 */
async function passTime(milliseconds) {
  const began = realNow();
  await sleepUnlessWoken(milliseconds);
  const waitedMs = realNow() - began;
  state.clock.spentMs += waitedMs;
  return waitedMs;
}

/** False if there was nothing to wait for. */
async function waitInRealTime() {
  waitForForeignFrames();
  if (state.waiting.pending.size > 0) {
    return true;
  }
  return (await waitForAnimations()) || waitForStillness();
}

/** While there is more to scroll to, they run on meanwhile: many pages fade in each section as it comes into view. */
async function waitForAnimations() {
  const { phase, scrolling } = state.view;
  if (phase === Phase.SCROLLING && !scrolling.isAtEnd) {
    return false;
  }
  const remainingMs = remainingAnimationMs();
  if (remainingMs === null || !hasTimeLeft()) {
    return false;
  }
  const began = realNow();
  await passTime(remainingMs + FRAME_MS);
  logWait({ what: "an animation", began }, Ending.FINISHED);
  return true;
}

async function waitForStillness() {
  if (remainingStillnessMs() <= 0) {
    return false;
  }
  const wait = { what: "the page to stay as it is", began: realNow() };
  do {
    const began = realNow();
    await sleepUnlessWoken(Math.ceil(remainingStillnessMs()));
    state.view.timerBudget.stillnessMs += realNow() - began;
  } while (remainingStillnessMs() > 0 && state.waiting.pending.size === 0 && !nextTimer() && !state.view.redirect);
  logWait(wait, Ending.FINISHED);
  return true;
}

function remainingStillnessMs() {
  const { phase, timerBudget } = state.view;
  const { needed, atMost } = STILLNESS_MS[phase];
  return Math.min(state.waiting.lastStirredAt + needed - realNow(), atMost - timerBudget.stillnessMs);
}

module.exports = { untilTimerRuns, waitInRealTime };
