// Replaces a window's timers and clocks with ones that can be fast-forwarded.

const { readStoppedClock } = require("clock/stopping");
const { FRAME_MS, Timer, timerKind } = require("clock/timer");
const { watchTimers } = require("clock/watch");
const config = require("config");
const { Map, Math, Number, Proxy, String, apply, construct, realNow, trySet } = require("natives");
const { state } = require("state");

/** @import { TimerHost, TimerOptions } from "clock/timer" */
/** @import { PageWindow } from "patching" */

const CANCEL_FUNCTIONS = [
  "clearTimeout",
  "clearInterval",
  "cancelIdleCallback",
  "cancelAnimationFrame",
  "webkitCancelAnimationFrame",
];
/** The most time that browsers give an idle callback. */
const IDLE_PERIOD_MS = 50;

/** @param {PageWindow} win */
function installClock(win) {
  if (config.plain) {
    watchTimers(win);
  } else {
    replaceClock(win);
  }
}

/** @param {PageWindow} win */
function replaceClock(win) {
  /** @type {TimerHost} */
  const host = {
    win,
    setTimeout: win.setTimeout.bind(win),
    clearTimeout: win.clearTimeout.bind(win),
    reportError: win.reportError.bind(win),
    timersById: new Map(),
  };
  const realPerformanceNow = win.performance.now.bind(win.performance);
  const performanceNow = () => {
    return state.clock.isStopped ? readStoppedClock() : realPerformanceNow() + state.clock.skippedMs;
  };

  replaceTimeoutsAndIntervals(host);
  replaceIdleCallbacks(host);
  replaceAnimationFrames(host, performanceNow);
  replaceCancelFunctions(host);
  win.Performance.prototype.now = performanceNow;
  replaceDate(win);
  replaceTimeoutSignals(win);
}

/**
 * @param {TimerHost} host
 * @param {TimerOptions} options
 * @returns {number} The timer's id.
 */
function startTimer(host, options) {
  const timer = new Timer(host, options);
  timer.start();
  return timer.id;
}

/** @param {TimerHost} host */
function replaceTimeoutsAndIntervals(host) {
  const { win } = host;
  const evaluate = win.eval;

  /**
   * @param {{ repeats: boolean }} options
   * @returns {(callback: TimerHandler, delay?: number, ...args: unknown[]) => number}
   */
  function makeScheduler({ repeats }) {
    return (callback, givenDelay = 0, ...args) => {
      // As in browsers, any value is first turned into a 32-bit integer.
      const delay = Math.max(0, givenDelay | 0);

      function run() {
        if (typeof callback === "function") {
          apply(callback, win, args);
        } else {
          evaluate(String(callback));
        }
      }

      return startTimer(host, { kind: timerKind(callback, delay), run, delay, repeats });
    };
  }

  win.setTimeout = makeScheduler({ repeats: false });
  win.setInterval = makeScheduler({ repeats: true });
}

/** @param {TimerHost} host */
function replaceIdleCallbacks(host) {
  host.win.requestIdleCallback = (callback) => {
    function run() {
      const end = realNow() + IDLE_PERIOD_MS;
      callback({ didTimeout: false, timeRemaining: () => Math.max(0, end - realNow()) });
    }

    return startTimer(host, { kind: timerKind(callback, FRAME_MS), run, delay: FRAME_MS });
  };
}

/**
 * @param {TimerHost} host
 * @param {() => number} performanceNow
 */
function replaceAnimationFrames(host, performanceNow) {
  /** @param {FrameRequestCallback} callback */
  function requestFrame(callback) {
    const run = () => callback(performanceNow());
    return startTimer(host, { kind: timerKind(callback, FRAME_MS), run, delay: FRAME_MS, isAnimationFrame: true });
  }

  host.win.requestAnimationFrame = requestFrame;
  trySet(host.win, "webkitRequestAnimationFrame", requestFrame);
}

/** @param {TimerHost} host */
function replaceCancelFunctions(host) {
  /** @param {unknown} id */
  function cancelTimer(id) {
    host.timersById.get(Number(id))?.cancel();
  }

  for (const name of CANCEL_FUNCTIONS) {
    trySet(host.win, name, cancelTimer);
  }
}

/** @param {PageWindow} win */
function replaceTimeoutSignals(win) {
  const setPageTimeout = win.setTimeout;
  win.AbortSignal.timeout = (delay) => {
    const controller = new win.AbortController();
    setPageTimeout(() => controller.abort(new win.DOMException("signal timed out", "TimeoutError")), delay);
    return controller.signal;
  };
}

/** @param {PageWindow} win */
function replaceDate(win) {
  const RealDate = win.Date;
  const realDateNow = RealDate.now;
  const dateAtStart = Math.floor(realDateNow() - realNow());
  const dateNow = () => {
    const { isStopped, skippedMs } = state.clock;
    return isStopped ? dateAtStart + Math.floor(readStoppedClock()) : realDateNow() + Math.round(skippedMs);
  };
  const PageDate = new Proxy(RealDate, {
    construct(target, args, newTarget) {
      const isRealTime = state.clock.skippedMs === 0 && !state.clock.isStopped;
      return construct(target, args.length === 0 && !isRealTime ? [dateNow()] : args, newTarget);
    },
  });
  RealDate.now = dateNow;
  RealDate.prototype.constructor = PageDate;
  win.Date = PageDate;
}

module.exports = { installClock };
