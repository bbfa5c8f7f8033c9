// What the page is allowed to do between two responses. ordering/response_order.py passes them on one at a time.

const { nextTimer, runEarly } = require("clock/fast-forward");
const { FRAME_MS, pageNow } = require("clock/timer");
const { Math, realNow } = require("natives");
const { state } = require("state");
const { nextTurn, sleep } = require("waiting/event-loop");
const { MAX_BUSY_TURNS, QUIET_TURNS, noteActivity } = require("waiting/pending");

/** Work that takes longer may be waiting for a response that is held back, as a streamed body does. */
const MAX_LOCAL_WORK_MS = 1000;
/** A timer that sets itself again without a delay does not move the clock. */
const MAX_TIMERS_IN_A_FRAME = 50;

/** Waits until the page has done all that needs neither a timer nor another response. */
async function untilReactionEnds() {
  const { waiting } = state;
  noteActivity();
  let quietTurns = 0;
  for (let turns = 0; quietTurns < QUIET_TURNS && turns < MAX_BUSY_TURNS; turns++) {
    const activityBefore = waiting.activity;
    await nextTurn();
    if (waiting.activity !== activityBefore) {
      quietTurns = 0;
    } else if (hasLocalWork()) {
      quietTurns = 0;
      await sleep(1);
    } else {
      quietTurns++;
    }
  }
}

function hasLocalWork() {
  return [...state.waiting.pending].some((wait) => wait.isLocal && realNow() - wait.began < MAX_LOCAL_WORK_MS);
}

/** No real response is quicker than a frame, so an app may count on its shortest timers running first. */
async function runForOneFrame() {
  const { clock } = state;
  const end = pageNow() + FRAME_MS;
  for (let runs = 0; clock.isStopped && runs < MAX_TIMERS_IN_A_FRAME; runs++) {
    const timer = nextTimer();
    if (!timer || timer.due > end) {
      clock.skippedMs = Math.max(clock.skippedMs, end);
      return;
    }
    await runEarly(timer);
    await untilReactionEnds();
  }
}

module.exports = { runForOneFrame, untilReactionEnds };
