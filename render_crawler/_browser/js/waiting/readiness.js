// When a page is ready: it is quiet, no timer is left to fast-forward, and another frame would change nothing.

const { hasEndlessAnimationLoop, hasRunBefore, nextTimer, runEarly } = require("clock/fast-forward");
const { FRAME_MS } = require("clock/timer");
const { addCurrentLinks, collectLinks, currentLinks } = require("dom/links");
const { Map } = require("natives");
const { noteRunningAnimations } = require("rendering/animations");
const { renderFrameIfNeeded } = require("rendering/frames");
const { Phase, renewTimerBudget, state } = require("state");
const { sleep } = require("waiting/event-loop");
const { untilQuiet } = require("waiting/quiet");

/** Finding new links earns a loading page a new timer budget, this often at most. */
const MAX_BUDGET_RENEWALS = 3;
const MAX_FRAMES = 10;
/** A link that stays this long has been within a person's reach. */
const LASTING_LINK_MS = 1000;
/** Long enough for a timer that is one frame away to have run. */
const JUST_OVER_A_FRAME_MS = FRAME_MS + 2;

/**
 * Waits until the page is ready, or only timers are left, or it tries to leave.
 * Python, which also sees scripts load, decides whether to fast-forward to those timers.
 */
async function settle() {
  for (let frames = 0; !state.view.redirect; frames++) {
    await untilQuiet();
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
      state.waiting.activityWhenIdle = state.waiting.activity;
      return { redirect: state.view.redirect, hasTimers: true };
    }
    if (frames >= MAX_FRAMES) {
      break;
    }
    const rendered = await renderFrameIfNeeded();
    if (!rendered) {
      break;
    }
  }
  return { redirect: state.view.redirect, hasTimers: false };
}

function renewBudgetIfLinksAppeared() {
  const { view } = state;
  if (view.phase !== Phase.LOADING || !view.linksAtLastRenewal || view.timerBudgetRenewals >= MAX_BUDGET_RENEWALS) {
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

/** Runs the next timer early, and after it any that merely repeat, for as long as no other work is pending. */
async function fastForwardAndSettle() {
  if (mustPutOffFastForward()) {
    return settle();
  }
  if (state.view.phase === Phase.LOADING) {
    state.view.linksAtLastRenewal ??= currentLinks();
  }
  let timer = nextTimer();
  while (timer && state.waiting.pending.size === 0 && !state.view.redirect) {
    if (timer.delay >= LASTING_LINK_MS) {
      keepLinksBeforeTheyVanish();
    }
    await runEarly(timer);
    timer = nextTimer();
    if (timer && !hasRunBefore(timer)) {
      break;
    }
  }
  return settle();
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
