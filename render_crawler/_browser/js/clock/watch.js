// In plain mode the browser runs a page's timers. They are only watched, so that they can be waited for.

const { countRun } = require("clock/fast-forward");
const { FRAME_MS, LASTING_LINK_MS, Timer, timerKind } = require("clock/timer");
const { addCurrentLinks } = require("dom/links");
const { Map, Math, Number, apply, realNow } = require("natives");
const { doNothing, watchMethod, wrapMethod } = require("patching");
const { Phase, state } = require("state");
const { nextTurn } = require("waiting/event-loop");

/** @import { TimerHost } from "clock/timer" */
/** @import { PageWindow } from "patching" */

/** A second run of an interval this slow is too costly to wait for without a reason. */
const SLOW_INTERVAL_MS = 2500;
/** Each family of functions numbers its timers by itself. */
const FAMILIES = /** @type {const} */ ([
  { starters: ["setTimeout", "setInterval"], cancellers: ["clearTimeout", "clearInterval"] },
  { starters: ["requestAnimationFrame"], cancellers: ["cancelAnimationFrame"] },
  { starters: ["requestIdleCallback"], cancellers: ["cancelIdleCallback"] },
]);

/** Stands for a timer of the browser's, which calls `fire`. */
class WatchedTimer extends Timer {
  setRealTimer() {}

  /** @param {() => void} [run] */
  fire(run) {
    if (this.delay >= LASTING_LINK_MS) {
      keepLinksOfQuietPage();
    }
    const began = realNow();
    if (this.repeats && this.delay >= SLOW_INTERVAL_MS) {
      this.stopWaitingIfIdle();
    }
    super.fire(run);
    countRun(this, realNow() - began);
    state.waiting.wakeUp?.();
  }

  /** To be called before a run. One that neither changes the page nor requests anything only keeps something alive. */
  async stopWaitingIfIdle() {
    const { changedAt } = state.dom;
    const requestCount = state.view.dataRequests.length;
    await nextTurn();
    if (state.dom.changedAt === changedAt && state.view.dataRequests.length === requestCount) {
      state.clock.endlessKinds.add(this.kind);
      state.waiting.wakeUp?.();
    }
  }

  cancel() {
    super.cancel();
    state.waiting.wakeUp?.();
  }
}

/** The timer may take links away, and on a busy machine it can run before Python has asked to wait for it. */
function keepLinksOfQuietPage() {
  const { view, waiting } = state;
  if (view.phase === Phase.LOADING && waiting.pending.size === 0 && document.readyState === "complete") {
    addCurrentLinks(view.transientLinks);
  }
}

/** @param {PageWindow} win */
function watchTimers(win) {
  for (const { starters, cancellers } of FAMILIES) {
    /** @type {TimerHost} */
    const host = {
      win,
      setTimeout: win.setTimeout.bind(win),
      clearTimeout: win[cancellers[0]].bind(win),
      reportError: win.reportError.bind(win),
      timersById: new Map(),
    };
    for (const name of starters) {
      wrapMethod(win, name, (start) => watchingStarter(host, name, start));
    }
    for (const name of cancellers) {
      watchMethod(win, name, (owner, [id]) => host.timersById.get(Number(id))?.cancel());
    }
  }
  // A timer of the same length stands for the signal's own.
  const setWatchedTimeout = win.setTimeout;
  watchMethod(win.AbortSignal, "timeout", (owner, [delay]) => setWatchedTimeout(doNothing, delay));
}

/**
 * @param {TimerHost} host
 * @param {(typeof FAMILIES)[number]["starters"][number]} name
 * @param {Function} start The browser's function of that name.
 * @returns {(callback: TimerHandler, ...rest: unknown[]) => number}
 */
function watchingStarter(host, name, start) {
  const { win } = host;
  const evaluate = win.eval;
  const repeats = name === "setInterval";
  const takesDelay = repeats || name === "setTimeout";
  const isAnimationFrame = name === "requestAnimationFrame";
  const isIdleCallback = name === "requestIdleCallback";

  return (callback, ...rest) => {
    const delay = takesDelay ? Math.max(0, Number(rest[0]) | 0) : FRAME_MS;
    const run = (/** @type {unknown[]} */ ...args) =>
      typeof callback === "function" ? apply(callback, win, args) : evaluate(`${callback}`);
    const kind = timerKind(callback, delay);
    const timer = new WatchedTimer(host, { kind, run, delay, repeats, isAnimationFrame, isIdleCallback });
    const fire = (/** @type {unknown[]} */ ...args) => timer.fire(() => run(...args));
    timer.realId = apply(start, win, [fire, ...rest]);
    timer.start();
    return timer.id;
  };
}

module.exports = { watchTimers };
