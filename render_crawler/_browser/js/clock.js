// Page time. Every timer also runs on the real clock; when nothing else is pending, short ones are run at once.

// A longer timer is never run early. Nor is one that is set after this much time has been skipped.
const SHORT_TIMER = { load: 5000, scroll: 1500, click: 2500 };
// Bounds on timers that keep coming back: runs, real time, and requests to one address.
const TICKS = 300;
const TICKING_MS = 1500;
const POLLS = 5;
const FRAME_MS = 16;
const CANCELLERS = ["clearTimeout", "clearInterval", "cancelIdleCallback", "cancelAnimationFrame", "webkitCancelAnimationFrame"];

const timers = new Set();
// By kind, which is a delay and a callback's source: how much skipping such timers have had. Past a bound they are muted, and left to the real clock.
let tickers = new Map();
const muted = new Set();
let skipped = 0;
let budgetStart = 0;
let running = null;

const pageNow = () => realNow() + skipped;
const isShort = (timer) => timer.delay <= SHORT_TIMER.load;

function renewBudget() {
  budgetStart = skipped;
  tickers = new Map();
}

/** What still ticks once a page is ready goes on for ever. */
function muteTickers() {
  for (const timer of timers) if (tickers.has(timer.kind)) muted.add(timer.kind);
}

function mayRunEarly(timer) {
  const short = SHORT_TIMER[phase];
  return timer.delay <= short && timer.setAfter - budgetStart <= short && !muted.has(timer.kind) && !timer.win.closed;
}

function nextTimer() {
  let next = null;
  for (const timer of timers) if (mayRunEarly(timer) && (!next || timer.due < next.due)) next = timer;
  return next;
}

function tickerOf(timer) {
  if (!tickers.has(timer.kind)) tickers.set(timer.kind, { runs: 0, ms: 0, polls: new Map() });
  return tickers.get(timer.kind);
}

/** Runs the timer now, with the clock moved to its time. */
async function runEarly(timer) {
  const ticker = tickerOf(timer);
  const began = realNow();
  // After a second of frames, an animation that goes by the clock is served in longer strides.
  const due = timer.isFrame && ticker.runs > 60 ? timer.due + 84 : timer.due;
  if (due > pageNow()) {
    skipped = due - began;
    for (const other of timers) if (other !== timer && isShort(other)) other.arm();
  }
  running = timer;
  timer.fire();
  await nextTurn();
  running = null;
  ticker.ms += ticker.runs ? realNow() - began : 0;
  if (++ticker.runs >= TICKS || ticker.ms > TICKING_MS) muted.add(timer.kind);
}

/** False for a request that a timer keeps repeating, which is not waited for. */
function isWorthWaiting(key) {
  if (!running || running.delay < 50) return true;
  if (muted.has(running.kind)) return false;
  const { polls } = tickerOf(running);
  polls.set(key, (polls.get(key) ?? 0) + 1);
  if (polls.get(key) >= POLLS) muted.add(running.kind);
  return true;
}

/** An animation loop that never ends keeps real time, and may have been given work; this lets it have its turn. */
async function afterEndlessFrames() {
  for (const timer of timers) {
    if (!timer.isFrame || !muted.has(timer.kind)) continue;
    await new Promise((resolve) => realTimeout(resolve, FRAME_MS + 2));
    return untilQuiet();
  }
}

function stopTimers() {
  for (const timer of timers) timer.cancel();
}

function installClock(win) {
  const { setTimeout, clearTimeout, reportError, Date, performance } = win;
  const evaluate = win.eval;
  const byId = new Map();
  const winNow = performance.now.bind(performance);

  function add(callback, { delay, repeats, isFrame, run }) {
    const kind = `${delay} ${typeof callback === "function" ? sourceOf(callback).slice(0, 200) : callback}`;
    const timer = { win, kind, isFrame, delay, due: pageNow() + delay, setAfter: skipped };
    let id, native;
    timer.arm = () => {
      clearTimeout(native);
      const wait = isShort(timer) ? Math.max(0, Math.round(timer.due - pageNow())) : delay;
      native = setTimeout(timer.fire, wait);
    };
    timer.cancel = () => {
      clearTimeout(native);
      byId.delete(id);
      timers.delete(timer);
    };
    timer.fire = () => {
      if (repeats) {
        timer.due = pageNow() + Math.max(delay, 4);
        timer.setAfter = skipped;
        timer.arm();
      } else timer.cancel();
      const outer = running;
      if (muted.has(kind)) running = timer;
      else stir();
      try {
        run();
      } catch (error) {
        reportError(error);
      }
      running = outer;
    };
    timer.arm();
    id = native;
    byId.set(id, timer);
    timers.add(timer);
    if (phase === "over") timer.cancel();
    return id;
  }

  const scheduler = (repeats) => (callback, delay, ...args) => {
    delay = Math.max(0, delay | 0);
    const run = () => (typeof callback === "function" ? apply(callback, win, args) : evaluate(String(callback)));
    return add(callback, { delay, repeats, run });
  };
  win.setTimeout = scheduler(false);
  win.setInterval = scheduler(true);
  win.requestIdleCallback = (callback) => {
    const run = () => {
      const end = realNow() + 50;
      callback({ didTimeout: false, timeRemaining: () => Math.max(0, end - realNow()) });
    };
    return add(callback, { delay: FRAME_MS, run });
  };
  win.requestAnimationFrame = win.webkitRequestAnimationFrame = (callback) =>
    add(callback, { isFrame: true, delay: FRAME_MS, run: () => callback(winNow() + skipped) });
  for (const name of CANCELLERS) win[name] = (id) => void byId.get(+id)?.cancel();

  const dateNow = Date.now;
  win.Performance.prototype.now = () => winNow() + skipped;
  Date.now = () => dateNow() + Math.round(skipped);
  win.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (target, args, newTarget) =>
      construct(target, args.length || !skipped ? args : [dateNow() + Math.round(skipped)], newTarget),
  });
}
