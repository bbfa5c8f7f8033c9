// Plain mode waits in real time for what a fast tab skips, and for answers that no script can see coming.

const { hasTimeLeft, nextTimer, runsOf } = require("clock/fast-forward");
const { FRAME_MS } = require("clock/timer");
const { Math, realNow } = require("natives");
const { hasUnstartedAnimation, remainingAnimationMs } = require("rendering/animations");
const { nextRealFrame } = require("rendering/frames");
const { Phase, state } = require("state");
const { nextTurn } = require("waiting/event-loop");
const { waitForForeignFrames } = require("waiting/foreign-frames");
const { Ending, logWait } = require("waiting/log");
const { sleepUnlessWoken } = require("waiting/quiet");

/** @import { Timer } from "clock/timer" */

/** How long a page view waits for a busy machine: for an idle callback, and for all that is late together. */
const MAX_LATENESS_MS = 10000;
/**
 * Any other timer that is later than this will never run, as when its frame has gone on to another document. However
 * busy the machine is, it would come before a later timeout or frame of ours.
 */
const LOST_TIMER_MS = 1000;
/** A loop that is still late after this many runs is more likely slow by itself, and endless. */
const RUNS_THAT_MAY_BE_LATE = 60;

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
  const askedMs = Math.max(timer.due - began, 0);
  await sleepUnlessWoken(Math.max(askedMs, FRAME_MS));
  const waitedMs = realNow() - began;
  spendTime(waitedMs, runsOf(timer) < RUNS_THAT_MAY_BE_LATE ? askedMs : waitedMs);
  const { fastForward } = state.view;
  fastForward.began ||= began;
  fastForward.realMs += waitedMs;
  giveUpIfOverdue(timer, began - timer.due);
}

/**
 * @param {Timer} timer
 * @param {number} lateMs
 */
function giveUpIfOverdue(timer, lateMs) {
  if (lateMs > (timer.isIdleCallback ? MAX_LATENESS_MS : LOST_TIMER_MS)) {
    const wasWaitedFor = state.clock.timers.delete(timer);
    state.view.gaveUp ||= wasWaitedFor && timer.isIdleCallback && timer.host.win === window;
  }
}

/**
 * The timer budget pays for the time that the page asked for. The rest shows only how busy the machine is.
 * @param {number} waitedMs
 * @param {number} askedMs
 */
function spendTime(waitedMs, askedMs) {
  const { view, clock } = state;
  const lateMs = Math.min(Math.max(waitedMs - askedMs, 0), MAX_LATENESS_MS - view.latenessMs);
  view.latenessMs += lateMs;
  clock.spentMs += waitedMs - lateMs;
}

/** False if there was nothing to wait for. */
async function waitInRealTime() {
  waitForForeignFrames();
  if (state.waiting.pending.size > 0) {
    return true;
  }
  const { phase, scrolling } = state.view;
  if (phase === Phase.SCROLLING && !scrolling.isAtEnd) {
    // Animations run on meanwhile: many pages fade in each section as it comes into view.
    return waitForStillness();
  }
  return (await waitForAnimations()) || (await waitForStillness()) || nextFrameBringsWork();
}

async function waitForAnimations() {
  const remainingMs = remainingAnimationMs();
  if (remainingMs === null || !hasTimeLeft()) {
    return false;
  }
  const began = realNow();
  // An animation's clock stands still until the browser has drawn its first frame.
  const askedMs = hasUnstartedAnimation() ? FRAME_MS : remainingMs + FRAME_MS;
  await (hasUnstartedAnimation() ? nextRealFrame() : sleepUnlessWoken(askedMs));
  spendTime(realNow() - began, askedMs);
  logWait({ what: "an animation", began }, Ending.FINISHED);
  return true;
}

/**
 * The page hears of an animation's end, or of a new size, only with a frame. On a busy machine that can come long
 * after the page has begun to look finished.
 */
async function nextFrameBringsWork() {
  const began = realNow();
  await nextRealFrame();
  spendTime(realNow() - began, 0);
  if (state.rendering.isFrameOverdue) {
    return hasTimeLeft();
  }
  // Asked within the frame, since a short animation may be over by the next turn.
  const hasAnimation = remainingAnimationMs() !== null && hasTimeLeft();
  await nextTurn();
  const { view, waiting } = state;
  const hasWork = waiting.pending.size > 0 || nextTimer() !== null || view.redirect !== null;
  return hasAnimation || hasWork || remainingStillnessMs() > 0;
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
