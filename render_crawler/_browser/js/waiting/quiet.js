// Waits until a page is quiet: no work is pending, and nothing new is being scheduled.

const { FRAME_MS } = require("clock/timer");
const { currentLinks } = require("dom/links");
const { Math, Promise, realClearTimeout, realNow, realSetTimeout } = require("natives");
const { noteRunningAnimations } = require("rendering/animations");
const { Phase, state } = require("state");
const { nextTurn } = require("waiting/event-loop");
const { MAX_BUSY_TURNS, QUIET_TURNS, giveUpWait } = require("waiting/pending");

/** @import { Wait } from "waiting/pending" */

/** The longer timeout of a request that the page seems to need. */
const NEEDED_REQUEST_TIMEOUT_MS = 12000;
const NEEDED_REQUEST_CHECK_MS = 500;
/** A page with less text than this, and no links, is blank. */
const MIN_TEXT_LENGTH = 20;

/** Also returns as soon as the page tries to leave. */
async function untilQuiet() {
  const { waiting } = state;
  let quietTurns = 0;
  let busyTurns = 0;
  while (quietTurns < QUIET_TURNS && !state.view.redirect) {
    const activityBefore = waiting.activity;
    if (waiting.pending.size > 0) {
      await untilPendingWorkChanges();
    } else {
      await nextTurn();
    }
    if (waiting.pending.size > 0) {
      quietTurns = 0;
    } else if (waiting.activity !== activityBefore && busyTurns < MAX_BUSY_TURNS) {
      busyTurns++;
      quietTurns = 0;
    } else {
      quietTurns++;
    }
  }
}

/** Gives up the waits whose time is over. Then sleeps until a wait begins, ends or has to be checked again. */
async function untilPendingWorkChanges() {
  const { pending } = state.waiting;
  const now = realNow();
  let nextCheck = Infinity;
  for (const wait of pending) {
    const deadline = wait.began + wait.timeoutMs;
    if (deadline > now) {
      nextCheck = Math.min(nextCheck, deadline);
    } else if (!seemsNeeded(wait)) {
      giveUpWait(wait);
    } else if (wait.began + NEEDED_REQUEST_TIMEOUT_MS > now || isPageBlank()) {
      nextCheck = Math.min(nextCheck, now + NEEDED_REQUEST_CHECK_MS);
    } else {
      state.view.gaveUp = true;
      giveUpWait(wait);
    }
  }
  if (pending.size > 0) {
    await sleepUnlessWoken(nextCheck - now);
  }
}

/**
 * A long poll runs beside a page that gets on without it. But if no link has come since a request began, its answer
 * may be what is missing.
 * @param {Wait} wait
 */
function seemsNeeded({ linksAtStart }) {
  return linksAtStart !== null && state.view.phase === Phase.LOADING && document.links.length <= linksAtStart;
}

function isPageBlank() {
  if (currentLinks().size > 0) {
    return false;
  }
  const text = document.body?.innerText ?? "";
  return text.trim().length < MIN_TEXT_LENGTH;
}

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
function sleepUnlessWoken(milliseconds) {
  return new Promise((resolve) => {
    const sleepTimer = realSetTimeout(wakeUp, milliseconds);
    // A visible tab would render a frame during a wait that long, and a frame starts animations.
    const frameTimer = realSetTimeout(noteRunningAnimations, FRAME_MS);
    state.waiting.wakeUp = wakeUp;

    function wakeUp() {
      state.waiting.wakeUp = null;
      realClearTimeout(sleepTimer);
      realClearTimeout(frameTimer);
      resolve();
    }
  });
}

module.exports = { sleepUnlessWoken, untilQuiet };
