// When a page has nothing else to do, its short timers are run at once, with its clock moved ahead to match.

const { MAX_SHORT_DELAY_MS, pageNow } = require("clock/timer");
const { Map, realNow } = require("natives");
const { Phase, state } = require("state");
const { nextTurn } = require("waiting/event-loop");

/** @import { Timer } from "clock/timer" */

/** A longer timer is not run early. Nor is one that was set after this much of the budget's time had been skipped. */
const SKIP_LIMIT_MS = {
  [Phase.LOADING]: MAX_SHORT_DELAY_MS,
  [Phase.SCROLLING]: 1500,
  [Phase.CLICKING]: 2500,
  [Phase.FINISHED]: -Infinity,
};

// A kind of timer that passes one of these limits is endless, and is left to the real clock.
const MAX_RUNS = 300;
const MAX_REAL_MS = 1500;
const MAX_SAME_REQUESTS = 5;

/** A shorter timer only puts off work, so its requests are not taken for polling. */
const MIN_POLLING_DELAY_MS = 50;
// After a second of frames, an animation that goes by the clock gets them this much further apart.
const FRAMES_AT_FULL_RATE = 60;
const EXTRA_FRAME_GAP_MS = 84;

/**
 * @typedef {object} TimerUsage What one kind of timer has used of the budget.
 * @property {number} runs
 * @property {number} realMs
 * @property {Map<string, number>} requestCounts By the request's key.
 */

/** @returns {Timer | null} Of the timers that may be run early, the one that is due first. */
function nextTimer() {
  let next = null;
  for (const timer of state.clock.timers) {
    if (mayRunEarly(timer) && (!next || timer.due < next.due)) {
      next = timer;
    }
  }
  return next;
}

/** @param {Timer} timer */
function mayRunEarly(timer) {
  const isWithinLimit = timer.delay <= skipLimitMs() && hasTimeLeft(timer.spentMsWhenSet);
  return isWithinLimit && !isEndless(timer) && !timer.host.win.closed;
}

/** Whether the budget has time left, or had when the clock's `spentMs` stood at the given value. */
function hasTimeLeft(spentMs = state.clock.spentMs) {
  return spentMs - state.view.timerBudget.spentMsAtStart <= skipLimitMs();
}

function skipLimitMs() {
  const { phase, timerBudget } = state.view;
  return SKIP_LIMIT_MS[timerBudget.isFull && phase === Phase.SCROLLING ? Phase.LOADING : phase];
}

/** @param {Timer} timer */
function isEndless(timer) {
  return state.clock.endlessKinds.has(timer.kind);
}

/**
 * Whether a timer of this kind has been run early under the present budget.
 * @param {Timer} timer
 */
function hasRunBefore(timer) {
  return state.view.timerBudget.usage.has(timer.kind);
}

/**
 * How often a timer of this kind has run under the present budget.
 * @param {Timer} timer
 */
function runsOf(timer) {
  return state.view.timerBudget.usage.get(timer.kind)?.runs ?? 0;
}

/** @param {Timer} timer */
function usageOf(timer) {
  const usageByKind = state.view.timerBudget.usage;
  let usage = usageByKind.get(timer.kind);
  if (!usage) {
    usage = { runs: 0, realMs: 0, requestCounts: new Map() };
    usageByKind.set(timer.kind, usage);
  }
  return usage;
}

/**
 * Runs the timer now, with the clock moved to its time.
 * @param {Timer} timer
 * @param {boolean} [atFullRate] Keeps the frames of a long animation close together, for one that counts them.
 */
async function runEarly(timer, atFullRate = false) {
  const { clock } = state;
  const { fastForward } = state.view;
  const usage = usageOf(timer);
  const began = realNow();
  fastForward.began ||= began;

  const isLongAnimation = timer.isAnimationFrame && usage.runs > FRAMES_AT_FULL_RATE && !atFullRate;
  const due = isLongAnimation ? timer.due + EXTRA_FRAME_GAP_MS : timer.due;
  const earlyMs = due - pageNow();
  if (earlyMs > 0) {
    fastForward.skippedMs += earlyMs;
    clock.spentMs += earlyMs;
    clock.skippedMs += earlyMs;
    resetOtherRealTimers(timer);
  }

  // It counts as running for a whole turn, which takes in the promise callbacks that it sets off.
  clock.runningTimer = timer;
  timer.fire();
  await nextTurn();
  clock.runningTimer = null;

  const realMs = realNow() - began;
  fastForward.realMs += realMs;
  countRun(timer, realMs);
}

/**
 * @param {Timer} timer
 * @param {number} realMs How long the run took.
 */
function countRun(timer, realMs) {
  const usage = usageOf(timer);
  // A first run may be slow without being a loop: it can be what starts the whole app.
  if (usage.runs > 0) {
    usage.realMs += realMs;
  }
  usage.runs++;
  if (usage.runs >= MAX_RUNS || usage.realMs > MAX_REAL_MS) {
    state.clock.endlessKinds.add(timer.kind);
  }
}

/**
 * Moving the clock has brought the other short timers nearer.
 * @param {Timer} timer
 */
function resetOtherRealTimers(timer) {
  for (const other of state.clock.timers) {
    if (other !== timer && other.isShort) {
      other.setRealTimer();
    }
  }
}

/** What still repeats once a page is ready goes on for ever. */
function markRepeatingTimersEndless() {
  for (const timer of state.clock.timers) {
    if (hasRunBefore(timer)) {
      state.clock.endlessKinds.add(timer.kind);
    }
  }
}

function hasEndlessAnimationLoop() {
  for (const timer of state.clock.timers) {
    if (timer.isAnimationFrame && isEndless(timer)) {
      return true;
    }
  }
  return false;
}

/** The timer that is running, if it is slow enough to be polling. */
function runningPollTimer() {
  const timer = state.clock.runningTimer;
  return timer && timer.delay >= MIN_POLLING_DELAY_MS ? timer : null;
}

/** A request that is made while this holds is not worth waiting for. */
function isEndlessTimerRunning() {
  const timer = runningPollTimer();
  return timer !== null && isEndless(timer);
}

/**
 * A timer that keeps making the same request is endless.
 * @param {string} key
 */
function countRequestOfRunningTimer(key) {
  const timer = runningPollTimer();
  if (!timer) {
    return;
  }
  const { requestCounts } = usageOf(timer);
  const count = (requestCounts.get(key) ?? 0) + 1;
  requestCounts.set(key, count);
  if (count >= MAX_SAME_REQUESTS) {
    state.view.isPolling = true;
    state.clock.endlessKinds.add(timer.kind);
  }
}

module.exports = {
  countRequestOfRunningTimer,
  countRun,
  hasEndlessAnimationLoop,
  hasRunBefore,
  hasTimeLeft,
  isEndlessTimerRunning,
  markRepeatingTimersEndless,
  mayRunEarly,
  nextTimer,
  runEarly,
  runsOf,
};
