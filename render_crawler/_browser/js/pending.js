// Work under way that could still add a link. Scripts, styles and frames are counted from outside, in traffic.py.

const PATIENCE = {
  request: 8000, idleRequest: 12000, load: 10000, worker: 4000, stream: 4000, socket: 2000, storage: 5000, frame: 5000,
  message: 1000, knownEndless: 750,
};
// The same request this often, one after the other, is a poll.
const TIGHT_POLLS = 25;
// A page that keeps posting itself messages is let go after this many turns of the event loop.
const STIRRED_TURNS = 2000;
const QUIET_TURNS = 2;

const holds = new Set();
const neverAnswered = new Set();
const answered = new Set();
let knownEndless = new Set();
// True once a request that the page seemed to need has been given up.
let gaveUp = false;
let stirs = 0;
let wake = null;

/** Something was just scheduled to run, so the page is not quiet yet. */
function stir() {
  stirs++;
}

/**
 * Keeps the page from counting as ready until the returned function is called or patience runs out.
 * With a `key`, waiting in vain is remembered, on this page and on later ones.
 */
function hold(patience, key = null, isRequest = false) {
  const endless = neverAnswered.has(key) || knownEndless.has(key);
  const entry = { key, began: realNow(), patience, links: isRequest && !endless ? document.links.length : null };
  if (endless) entry.patience = neverAnswered.has(key) ? 0 : Math.min(patience, PATIENCE.knownEndless);
  holds.add(entry);
  stir();
  wake?.();
  return () => {
    if (key) answered.add(key);
    if (holds.delete(entry)) stir();
    wake?.();
  };
}

/** A promise like the given one, which holds the page until it settles. A rejection stays unhandled if it was. */
function holding(promise, release) {
  return then(promise, (value) => (release(), value), (error) => {
    release();
    throw error;
  });
}

const turns = new MessageChannel();
const turnWaiters = [];
turns.port1.onmessage = () => turnWaiters.shift()();

function nextTurn() {
  return new Promise((resolve) => {
    turnWaiters.push(resolve);
    postToPort(turns.port2, 0);
  });
}

/** When to look at a hold again, or null if it has been given up. */
function reviewTime(entry, now) {
  if (entry.began + entry.patience > now) return entry.began + entry.patience;
  // A long poll runs beside a page that gets on without it. If no link has come since, this may be what is missing.
  if (entry.links !== null && phase === "load" && document.links.length <= entry.links) {
    if (entry.began + PATIENCE.idleRequest > now || isBlank()) return now + 500;
    gaveUp = true;
  }
  if (entry.key) neverAnswered.add(entry.key);
  return null;
}

async function untilReleased() {
  const now = realNow();
  let until = Infinity;
  for (const entry of holds) {
    const time = reviewTime(entry, now);
    if (time === null) holds.delete(entry);
    else until = Math.min(until, time);
  }
  if (!holds.size) return;
  await new Promise((resolve) => {
    const end = () => {
      wake = null;
      realClearTimeout(timer);
      realClearTimeout(framing);
      resolve();
    };
    const timer = realTimeout(end, until - now);
    // A wait as long as a frame would have seen one.
    const framing = realTimeout(noteAnimations, FRAME_MS);
    wake = end;
  });
}

function isBlank() {
  return !currentLinks().size && (document.body?.innerText ?? "").trim().length < 20;
}

/** Resolves when nothing is held and the event loop has gone round without anything new being scheduled. */
async function untilQuiet() {
  for (let quiet = 0, stirred = 0; quiet < QUIET_TURNS && !departure; ) {
    const before = stirs;
    await (holds.size ? untilReleased() : nextTurn());
    quiet = holds.size || (stirs !== before && stirred++ < STIRRED_TURNS) ? 0 : quiet + 1;
  }
}
