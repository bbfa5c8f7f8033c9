// A timer of the page. Each one is also set on the real clock, so it runs on time even if nothing fast-forwards it.

const { Math, realNow, sourceOf } = require("natives");
const { Phase, state } = require("state");
const { noteActivity } = require("waiting/pending");

/** @import { PageWindow } from "patching" */

const FRAME_MS = 16;
/** A longer timer keeps real time: it is never run early, and skipping ahead does not bring it nearer. */
const MAX_SHORT_DELAY_MS = 5000;
/** A timer up to this long can drive an animation. A slower one is a clock or a carousel. */
const QUICK_DELAY_MS = 300;
/** A link that stays this long has been within a person's reach. */
const LASTING_LINK_MS = 1000;
/** Browsers repeat an interval no faster than this. */
const MIN_INTERVAL_MS = 4;
const SOURCE_LENGTH_IN_KIND = 200;
/** As good as for ever, and still within what setTimeout takes. */
const NEVER_MS = 2 ** 30;

/**
 * @typedef {object} TimerHost A window, with the functions that it had before they were replaced.
 * @property {PageWindow} win
 * @property {(callback: () => void, delay: number) => number} setTimeout
 * @property {(id: number) => void} clearTimeout
 * @property {(error: unknown) => void} reportError
 * @property {Map<number, Timer>} timersById
 */

/**
 * @typedef {object} TimerOptions
 * @property {string} kind Timers with the same delay and the same source code are of one kind.
 * @property {() => void} run
 * @property {number} delay
 * @property {boolean} [repeats]
 * @property {boolean} [isAnimationFrame]
 * @property {boolean} [isIdleCallback] Set only in plain mode, where the browser runs it once it has time to spare.
 */

/** The time on the page's clock. */
function pageNow() {
  const { isStopped, skippedMs } = state.clock;
  return isStopped ? skippedMs : realNow() + skippedMs;
}

/**
 * @param {TimerHandler} callback
 * @param {number} delay
 */
function timerKind(callback, delay) {
  const source = typeof callback === "function" ? sourceOf(callback).slice(0, SOURCE_LENGTH_IN_KIND) : callback;
  return `${delay} ${source}`;
}

class Timer {
  /**
   * @param {TimerHost} host
   * @param {TimerOptions} options
   */
  constructor(host, { kind, run, delay, repeats = false, isAnimationFrame = false, isIdleCallback = false }) {
    this.host = host;
    this.kind = kind;
    this.run = run;
    this.delay = delay;
    this.repeats = repeats;
    this.isAnimationFrame = isAnimationFrame;
    this.isIdleCallback = isIdleCallback;
    this.isShort = delay <= MAX_SHORT_DELAY_MS;
    /** On the page's clock. */
    this.due = pageNow() + delay;
    this.spentMsWhenSet = state.clock.spentMs;
    /** The id that the page knows. It stays the same when the real timer is set anew. */
    this.id = 0;
    this.realId = 0;
  }

  start() {
    this.setRealTimer();
    this.id = this.realId;
    this.host.timersById.set(this.id, this);
    state.clock.timers.add(this);
    if (state.view.phase === Phase.FINISHED) {
      this.cancel();
    }
  }

  setRealTimer() {
    this.host.clearTimeout(this.realId);
    this.realId = this.host.setTimeout(() => this.fire(), this.#remainingRealMs());
  }

  #remainingRealMs() {
    if (!this.isShort) {
      return this.delay;
    }
    return state.clock.isStopped ? NEVER_MS : Math.max(0, Math.round(this.due - pageNow()));
  }

  cancel() {
    this.host.clearTimeout(this.realId);
    this.host.timersById.delete(this.id);
    state.clock.timers.delete(this);
  }

  fire(run = this.run) {
    const { clock } = state;
    if (this.repeats) {
      this.due = pageNow() + Math.max(this.delay, MIN_INTERVAL_MS);
      this.spentMsWhenSet = clock.spentMs;
      this.setRealTimer();
    } else {
      this.cancel();
    }
    clock.quickTimerRanAt = this.delay <= QUICK_DELAY_MS ? pageNow() : -Infinity;
    const outerTimer = clock.runningTimer;
    // An endless timer does not count as activity, or the page would never be quiet.
    if (clock.endlessKinds.has(this.kind)) {
      clock.runningTimer = this;
    } else {
      noteActivity();
    }
    try {
      run();
    } catch (error) {
      this.host.reportError(error);
    }
    clock.runningTimer = outerTimer;
  }
}

function cancelAllTimers() {
  for (const timer of state.clock.timers) {
    timer.cancel();
  }
}

module.exports = {
  FRAME_MS,
  LASTING_LINK_MS,
  MAX_SHORT_DELAY_MS,
  NEVER_MS,
  QUICK_DELAY_MS,
  Timer,
  cancelAllTimers,
  pageNow,
  timerKind,
};
