// While a page loads for `prerender`, its clock is stopped: it moves only when a timer is run early. So timers and
// responses reach the page in the same order on every run, however busy the machine is.

const { mayRunEarly } = require("clock/fast-forward");
const { pageNow } = require("clock/timer");
const { realNow, realSetTimeout } = require("natives");
const { state } = require("state");

/** Each look at the clock takes this long, so that a loop which waits for the time comes to an end. */
const READING_MS = 1 / 1024;
// A second without progress. It is counted in checks, since one long task on a busy machine is no standstill.
const CHECK_MS = 100;
const MAX_CHECKS_WITHOUT_PROGRESS = 10;

/**
 * Python calls it before the page's scripts run.
 * @param {boolean} isStopped
 */
function setClockStopped(isStopped) {
  state.clock.isStopped = isStopped;
  startClockAtStandstill(state.waiting.activity, 0);
}

function readStoppedClock() {
  state.clock.skippedMs += READING_MS;
  return pageNow();
}

/** It goes on from the time that it shows. */
function startClock() {
  const { clock } = state;
  if (!clock.isStopped) {
    return;
  }
  clock.skippedMs -= realNow();
  clock.isStopped = false;
  for (const timer of clock.timers) {
    if (timer.isShort) {
      timer.setRealTimer();
    }
  }
}

/** A timer that is endless, or beyond the budget, is left to real time. */
function startClockIfTimersNeedIt() {
  const { clock } = state;
  if (clock.isStopped && [...clock.timers].some((timer) => timer.isShort && !mayRunEarly(timer))) {
    startClock();
  }
}

/**
 * What the page waits for, such as a worker's answer, may itself wait for a timer.
 * @param {number} lastActivity
 * @param {number} checksWithoutProgress
 */
function startClockAtStandstill(lastActivity, checksWithoutProgress) {
  if (checksWithoutProgress === MAX_CHECKS_WITHOUT_PROGRESS) {
    startClock();
  } else if (state.clock.isStopped) {
    realSetTimeout(() => {
      const { activity } = state.waiting;
      startClockAtStandstill(activity, activity === lastActivity ? checksWithoutProgress + 1 : 0);
    }, CHECK_MS);
  }
}

module.exports = { readStoppedClock, setClockStopped, startClock, startClockIfTimersNeedIt };
