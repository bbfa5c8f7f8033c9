// The list of what a page view was waited for, which -vv shows. It is kept only if `config.logsWaits`.

const config = require("config");
const { Math, realNow } = require("natives");
const { state } = require("state");
const { shortLine } = require("text");

const Ending = /** @type {const} */ ({
  FINISHED: "finished",
  GAVE_UP: "gave up",
  STILL_PENDING: "still pending",
});

// Each has a limit of its own, so that other waits cannot crowd out the requests.
const MAX_REQUESTS = 200;
const MAX_OTHERS = 50;
/** A shorter wait is left out, unless it was for a request. */
const TRIVIAL_MS = 20;
const MAX_DESCRIPTION_LENGTH = 300;
// The "user:password@" of an address.
const CREDENTIALS = /(?<=:\/\/)[^/?#\s]*@/;

/**
 * @typedef {(typeof Ending)[keyof typeof Ending]} WaitEnding
 * @typedef {{ what: string | null, began: number, isRequest?: boolean }} Waited
 * @typedef {{ what: string, began: number, milliseconds: number, ended: WaitEnding }} LoggedWait
 * @typedef {{ requests: LoggedWait[], others: LoggedWait[] }} WaitLog
 */

/**
 * @param {Waited} wait
 * @param {WaitEnding} ended
 */
function logWait(wait, ended) {
  if (config.logsWaits) {
    addEntry(state.view.waitLog, wait, ended);
  }
}

/**
 * @param {WaitLog} log
 * @param {Waited} wait
 * @param {WaitEnding} ended
 */
function addEntry(log, { what, began, isRequest }, ended) {
  if (what === null) {
    return;
  }
  const entry = { what, began, milliseconds: realNow() - began, ended };
  if (isRequest) {
    if (log.requests.length < MAX_REQUESTS) {
      log.requests.push(entry);
    }
  } else if (entry.milliseconds >= TRIVIAL_MS && log.others.length < MAX_OTHERS) {
    log.others.push(entry);
  }
}

/** The waits so far, in the order in which they began. Their `milliseconds` are real time, and may overlap. */
function reportWaits() {
  if (!config.logsWaits) {
    return [];
  }
  const { waitLog, fastForward } = state.view;
  const log = { requests: [...waitLog.requests], others: [...waitLog.others] };
  for (const wait of state.waiting.pending) {
    addEntry(log, wait, Ending.STILL_PENDING);
  }
  const waits = [...log.requests, ...log.others];
  if ((config.plain ? fastForward.realMs : fastForward.skippedMs) >= TRIVIAL_MS) {
    waits.push({
      what: config.plain ? "timers" : `timers, fast-forwarded by ${Math.round(fastForward.skippedMs)} ms`,
      began: fastForward.began,
      milliseconds: fastForward.realMs,
      ended: Ending.FINISHED,
    });
  }
  waits.sort((first, second) => first.began - second.began);
  return waits.map(({ what, milliseconds, ended }) => ({
    what: shortLine(what.replace(CREDENTIALS, ""), MAX_DESCRIPTION_LENGTH),
    milliseconds: Math.round(milliseconds),
    ended,
  }));
}

module.exports = { Ending, logWait, reportWaits };
