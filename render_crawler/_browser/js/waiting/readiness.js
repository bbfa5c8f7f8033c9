// When a page is ready: it is quiet, no timer is left to fast-forward, and another frame would change nothing.

const {
  hasEndlessAnimationLoop,
  hasRunBefore,
  markRepeatingTimersEndless,
  nextTimer,
  runEarly,
} = require("clock/fast-forward");
const { startClockIfTimersNeedIt } = require("clock/stopping");
const { hasTextAnimation, playTextAnimations } = require("clock/text-animations");
const { FRAME_MS, LASTING_LINK_MS } = require("clock/timer");
const config = require("config");
const { addCurrentLinks, collectLinks, currentLinks } = require("dom/links");
const { Map, realClearTimeout, realSetTimeout } = require("natives");
const { noteRunningAnimations } = require("rendering/animations");
const { renderFrameIfNeeded } = require("rendering/frames");
const { Phase, renewTimerBudget, state } = require("state");
const { openConnections } = require("waiting/connections");
const { sleep } = require("waiting/event-loop");
const { expectsLateContent, waitForLateContent } = require("waiting/late-content");
const { untilQuiet } = require("waiting/quiet");
const { untilTimerRuns, waitInRealTime } = require("waiting/real-time");

const runTimer = config.plain ? untilTimerRuns : runEarly;

/** Finding new links earns a loading page a new timer budget, this often at most. */
const MAX_BUDGET_RENEWALS = 3;
/** In plain mode, not once timers have taken this long, which leaves time to scroll before the deadline. */
const LAST_REAL_RENEWAL_MS = 12000;
const MAX_FRAMES = 10;
/** A timer this long may be the time limit for an answer. */
const TIME_LIMIT_MS = 1000;
/** Long enough for a timer that is one frame away to have run. */
const JUST_OVER_A_FRAME_MS = FRAME_MS + 2;

/**
 * Waits until the page is ready, or only timers are left, or it tries to leave.
 * Python, which also sees scripts load, decides whether to fast-forward to those timers.
 */
async function settle() {
  realClearTimeout(state.waiting.aloneTimer);
  let frames = 0;
  while (!state.view.redirect) {
    await untilQuiet();
    startClockIfTimersNeedIt();
    if (hasEndlessAnimationLoop()) {
      // Such a loop runs in real time, and may have been given work to do.
      await sleep(JUST_OVER_A_FRAME_MS);
      await untilQuiet();
    }
    noteRunningAnimations();
    if (!nextTimer()) {
      renewBudgetIfLinksAppeared();
    }
    if (nextTimer()) {
      return idleWithTimers();
    }
    if (frames < MAX_FRAMES && (await renderFrameIfNeeded())) {
      frames++;
    } else if (!config.plain || !(await waitInRealTime())) {
      break;
    }
  }
  if (!state.view.redirect && (expectsLateContent() || hasTextAnimation())) {
    return idleWithTimers();
  }
  watchWhileLeftAlone();
  return { redirect: state.view.redirect, hasTimers: false };
}

function idleWithTimers() {
  state.waiting.activityWhenIdle = state.waiting.activity;
  return { redirect: state.view.redirect, hasTimers: true };
}

/** Under --wait and --wait-for a ready page runs on, while links come and go and long timers set short ones. */
function watchWhileLeftAlone() {
  const { view, waiting } = state;
  if (view.phase !== Phase.LOADING) {
    return;
  }
  waiting.aloneTimer = realSetTimeout(() => {
    if (state.view === view && view.phase === Phase.LOADING) {
      keepLinksBeforeTheyVanish();
      markRepeatingTimersEndless();
      renewTimerBudget();
      watchWhileLeftAlone();
    }
  }, LASTING_LINK_MS);
}

function renewBudgetIfLinksAppeared() {
  const { view } = state;
  if (view.phase !== Phase.LOADING || !view.linksAtLastRenewal || view.timerBudgetRenewals >= MAX_BUDGET_RENEWALS) {
    return;
  }
  if (config.plain && view.fastForward.realMs > LAST_REAL_RENEWAL_MS) {
    return;
  }
  const links = new Map(view.linksAtLastRenewal);
  addCurrentLinks(links);
  if (links.size > view.linksAtLastRenewal.size) {
    view.linksAtLastRenewal = links;
    view.timerBudgetRenewals++;
    renewTimerBudget();
  }
}

/**
 * Runs the next timer early, and after it any that merely repeat, for as long as no other work is pending.
 * Plain mode waits for them instead. With no timer left, waits for late content or plays animations of text.
 */
async function fastForwardAndSettle() {
  if (mustPutOffFastForward()) {
    return settle();
  }
  if (state.view.phase === Phase.LOADING) {
    state.view.linksAtLastRenewal ??= currentLinks();
  }
  let timer = nextTimer();
  if (!timer) {
    await (state.view.lateContent.expectation ? waitForLateContent() : playAnimationsIfAny());
  }
  while (timer && state.waiting.pending.size === 0 && !state.view.redirect) {
    if (timer.delay >= TIME_LIMIT_MS && openConnections().length > 0 && expectsLateContent()) {
      await waitForLateContent();
      break;
    }
    if (timer.delay >= LASTING_LINK_MS) {
      keepLinksBeforeTheyVanish();
    }
    await runTimer(timer);
    timer = nextTimer();
    if (timer && !hasRunBefore(timer)) {
      break;
    }
  }
  return settle();
}

async function playAnimationsIfAny() {
  if (hasTextAnimation()) {
    keepLinksBeforeTheyVanish();
    await playTextAnimations(runTimer);
  }
}

/**
 * A timer may have run in real time since Python was last answered, and begun a load that only Python can see.
 * Never twice in a row, or a page with a quick interval would never be fast-forwarded.
 */
function mustPutOffFastForward() {
  const { waiting } = state;
  waiting.putOffFastForward = !waiting.putOffFastForward && waiting.activity !== waiting.activityWhenIdle;
  return waiting.putOffFastForward;
}

function keepLinksBeforeTheyVanish() {
  if (state.view.phase === Phase.LOADING) {
    addCurrentLinks(state.view.transientLinks);
  } else {
    collectLinks();
  }
}

module.exports = { fastForwardAndSettle, settle };
