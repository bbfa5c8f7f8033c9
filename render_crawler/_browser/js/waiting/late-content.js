// Waits for content that may yet come over an open connection. Nothing tells whether any will, so this goes by how
// the page looks, and by what earlier pages have waited for in vain.

const { markRepeatingTimersEndless } = require("clock/fast-forward");
const { pageNow } = require("clock/timer");
const config = require("config");
const { contentRoot, contentSize, shownTextLength } = require("dom/content");
const { heardInput } = require("dom/listeners");
const { SignKind, findLoadingSigns, progressOf } = require("dom/loading-signs");
const { whyUnfinished } = require("dom/unfinished");
const { Math, Set, getAttribute, realNow } = require("natives");
const { Phase, renewTimerBudget, state } = require("state");
const { openConnections } = require("waiting/connections");
const { Ending, logWait } = require("waiting/log");
const { isKnownInVain, noteInVain, noteUseful, optionalKey } = require("waiting/optional-waits");
const { sleepUnlessWoken } = require("waiting/quiet");

/** @import { Sign } from "dom/loading-signs" */
/** @import { OpenConnection } from "waiting/connections" */

/** How long a page is waited for without any progress. */
const PATIENCE_MS = {
  unfinished: 15000,
  smallSign: 8000,
  noSign: 6000,
  afterSign: 350,
  knownInVain: 750,
};
/** However much progress there is. A feed never stops growing, so the limit is lower where no sign says to wait. */
const MAX_MS = { withSign: 20000, withoutSign: 12000 };
const LOOK_EVERY_MS = 200;
/** Content that comes sooner would have been caught by the wait for a connection's next message. */
const LATE_MS = 500;
/** A page that has changed so shortly before the wait ends is a feed or a ticker. */
const STILL_CHANGING_MS = 2000;
/** A page with less text than this may be all frame and no content. */
const SPARSE_TEXT_LENGTH = 200;
const MIN_GROWTH_LETTERS = 5;
const DIGITS = /\d+/g;

/**
 * @typedef {object} Expectation A reason to think that content is still to come.
 * @property {string} what For the log of waits.
 * @property {string} key
 * @property {number} patienceMs
 * @property {boolean} [hasSign]
 * @property {string} [feedKey] Under which to remember that the page never stops changing.
 * @property {number} [began] Set once it has been waited for.
 * @property {number} [progressedAt]
 */

/** Looks at the page, and says whether `waitForLateContent` has anything to wait for. */
function expectsLateContent() {
  const late = state.view.lateContent;
  const earlier = late.expectation?.began ? late.expectation : null;
  let current = findExpectation();
  if (earlier) {
    noteProgress(earlier);
  }
  if (earlier && earlier.key !== current?.key) {
    logWait({ what: earlier.what, began: earlier.began ?? 0 }, Ending.FINISHED);
    if (earlier.hasSign) {
      noteUseful(earlier.key);
      letNewTimersRun();
      late.hasSeenSignGo = true;
      current = findExpectation();
    }
  } else if (earlier) {
    current = earlier;
  }
  late.expectation = current && !endIfOverdue(current) ? current : null;
  return late.expectation !== null;
}

/** Sleeps until the page is worth another look. */
async function waitForLateContent() {
  const late = state.view.lateContent;
  const { expectation } = late;
  if (!expectation) {
    return;
  }
  late.began ||= realNow();
  late.size ??= contentSize();
  expectation.began ??= realNow();
  // The time in which the page was waited for on other grounds counts too.
  expectation.progressedAt ??= expectation.hasSign || !late.hasSeenSignGo ? state.waiting.lastStirredAt : realNow();
  await sleepUnlessWoken(LOOK_EVERY_MS);
}

/** @returns {Expectation | null} */
function findExpectation() {
  const { phase, scrolling, triedToPost } = state.view;
  if (triedToPost || (phase !== Phase.LOADING && !(phase === Phase.SCROLLING && scrolling.isAtEnd))) {
    return null;
  }
  const connections = openConnections();
  const isConnected = connections.length > 0 || state.view.isPolling;
  if (!isConnected && !mayChangeByItself()) {
    return null;
  }
  const bySign = expectationBySign(findLoadingSigns(), isConnected);
  return bySign ?? (connections.length > 0 ? expectationWithoutSign(connections) : null);
}

function mayChangeByItself() {
  // A page that holds its scripts back would keep its spinner until it is given a sign of a visitor.
  if (state.view.phase === Phase.LOADING && heardInput().size > 0) {
    return false;
  }
  const soon = pageNow() + PATIENCE_MS.unfinished;
  const mayBeToldFromOutside = config.plain && (state.waiting.usesServiceWorker || window.length > 0);
  return mayBeToldFromOutside || [...state.clock.timers].some((timer) => timer.due < soon);
}

/**
 * @param {Sign[]} signs
 * @param {boolean} isConnected
 * @returns {Expectation | null}
 */
function expectationBySign(signs, isConnected) {
  const isUnfinished = whyUnfinished(signs) !== null;
  if (!isUnfinished && !(isConnected && signs.length > 0)) {
    return null;
  }
  const names = [...new Set(signs.map(nameOf))].sort();
  const key = optionalKey(`${isUnfinished ? "unfinished" : "sign"} ${isConnected} ${names.join(", ")}`);
  if (isKnownInVain(key) && !isUnfinished) {
    return null;
  }
  const patienceMs = isUnfinished ? PATIENCE_MS.unfinished : PATIENCE_MS.smallSign;
  const what = "a sign of loading to go";
  return { what, key, hasSign: true, patienceMs: isKnownInVain(key) ? PATIENCE_MS.knownInVain : patienceMs };
}

/**
 * Tells a spinner that is always there from one that stands for missing content.
 * @param {Sign} sign
 */
function nameOf({ kind, element }) {
  const [firstClass] = (getAttribute(element, "class") ?? "").split(" ");
  return `${kind} ${element.localName}.${firstClass.replace(DIGITS, "")}`;
}

/**
 * @param {OpenConnection[]} connections
 * @returns {Expectation | null}
 */
function expectationWithoutSign(connections) {
  const late = state.view.lateContent;
  const what = "content from an open connection";
  const source = connections.map(({ key }) => key.replace(DIGITS, "")).sort()[0];
  const textLength = contentTextLength();
  if (late.hasSeenSignGo && textLength > 0) {
    return { what, key: "", patienceMs: PATIENCE_MS.afterSign };
  }
  const isSparse = textLength < SPARSE_TEXT_LENGTH;
  const hasGrown = late.lettersBeforeMessages !== null && contentSize().letters > late.lettersBeforeMessages;
  const isFed = hasGrown || connections.some(({ isConversation }) => isConversation);
  if (!isSparse && !isFed) {
    return null;
  }
  // Where both hold, what other pages did proves little.
  const pages = isSparse && isFed ? location.pathname.replace(DIGITS, "") : `sparse ${isSparse} blank ${!textLength}`;
  const key = optionalKey(`content for ${pages} from ${source}`);
  const feedKey = `feed ${source}`;
  if (isKnownInVain(key) || (isKnownInVain(feedKey) && textLength > 0)) {
    return null;
  }
  return { what, key, feedKey, patienceMs: PATIENCE_MS.noSign };
}

function contentTextLength() {
  const root = contentRoot();
  return root ? shownTextLength(root, SPARSE_TEXT_LENGTH) : 0;
}

/** @param {Expectation} expectation */
function noteProgress(expectation) {
  const late = state.view.lateContent;
  const size = contentSize();
  const most = late.size ?? size;
  const hasGrown = size.links > most.links || size.letters >= most.letters + MIN_GROWTH_LETTERS;
  const progress = expectation.hasSign ? progressOfBars() : late.progress;
  if (hasGrown) {
    late.size = { letters: Math.max(size.letters, most.letters), links: Math.max(size.links, most.links) };
    letNewTimersRun();
    if (expectation.feedKey && realNow() - (expectation.progressedAt ?? 0) >= LATE_MS) {
      noteUseful(expectation.key);
    }
  }
  if (hasGrown || progress !== late.progress) {
    late.progress = progress;
    expectation.progressedAt = realNow();
  }
}

function progressOfBars() {
  const bars = findLoadingSigns().filter(({ kind }) => kind === SignKind.PROGRESS);
  return bars.map(({ element }) => progressOf(element)).join();
}

/** What has just arrived may be shown by a timer, and the page's tickers have used up the budget. */
function letNewTimersRun() {
  markRepeatingTimersEndless();
  renewTimerBudget();
}

/** @param {Expectation} expectation */
function endIfOverdue({ what, key, feedKey, hasSign, patienceMs, began, progressedAt }) {
  const late = state.view.lateContent;
  const now = realNow();
  const isOutOfTime = late.began > 0 && now - late.began >= (hasSign ? MAX_MS.withSign : MAX_MS.withoutSign);
  if (late.givenUp.has(key) || (isOutOfTime && !began)) {
    return true;
  }
  if (!began || !(isOutOfTime || now - (progressedAt ?? now) >= patienceMs)) {
    return false;
  }
  late.givenUp.add(key);
  logWait({ what, began }, key ? Ending.GAVE_UP : Ending.FINISHED);
  if (key) {
    noteInVain(key);
  }
  if (feedKey && pageNow() - state.dom.changedAt < STILL_CHANGING_MS) {
    noteInVain(feedKey);
  }
  return true;
}

/** @returns {string | null} What makes the page look unfinished, in a few words. */
function reportUnfinished() {
  const reason = whyUnfinished(findLoadingSigns());
  const isBlank = !reason && openConnections().length > 0 && isPageEmpty();
  return isBlank ? "it is still blank" : reason;
}

function isPageEmpty() {
  return contentTextLength() === 0 && state.view.links.size === 0 && document.images.length === 0;
}

module.exports = { expectsLateContent, reportUnfinished, waitForLateContent };
