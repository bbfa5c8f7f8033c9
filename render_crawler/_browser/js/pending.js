// Work under way that could still add a link. Scripts, styles and frames are counted from outside, in traffic.py.

const PATIENCE = { request: 8000, load: 10000, worker: 4000, socket: 2000, storage: 5000, frame: 5000, message: 1000, stream: 4000, knownEndless: 400 };
// The same request this often, one after the other, is a poll.
const TIGHT_POLLS = 25;
// A page that keeps posting itself messages is let go after this many turns of the event loop.
const STIRRED_TURNS = 2000;
const QUIET_TURNS = 2;

const holds = new Set();
const neverAnswered = new Set();
const answered = new Set();
let knownEndless = new Set();
let stirs = 0;
let wake = null;

/** Something was just scheduled to run, so the page is not quiet yet. */
function stir() {
  stirs++;
}

/** Keeps the page from counting as ready until the returned function is called or patience runs out. */
function hold(patience, key = null) {
  if (neverAnswered.has(key)) patience = 0;
  else if (knownEndless.has(key)) patience = Math.min(patience, PATIENCE.knownEndless);
  const entry = { key, until: realNow() + patience };
  holds.add(entry);
  stir();
  return () => {
    if (key) answered.add(key);
    neverAnswered.delete(key);
    if (holds.delete(entry)) stir();
    if (!holds.size) wake?.();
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

async function untilReleased() {
  const now = realNow();
  let until = Infinity;
  for (const entry of holds) {
    if (entry.until > now) until = Math.min(until, entry.until);
    // A page that shows nothing yet has only this to wait for, however slow it is.
    else if (entry.key && !knownEndless.has(entry.key) && isBlank()) until = Math.min(until, now + 500);
    else if (holds.delete(entry) && entry.key) neverAnswered.add(entry.key);
  }
  if (!holds.size) return;
  await new Promise((resolve) => {
    const timer = realTimeout(resolve, until - now);
    // A wait as long as a frame would have seen one.
    const framing = realTimeout(noteAnimations, FRAME_MS);
    wake = () => {
      realClearTimeout(timer);
      realClearTimeout(framing);
      resolve();
    };
  });
}

function isBlank() {
  return phase === "load" && !currentLinks().size && (document.body?.innerText ?? "").trim().length < 20;
}

/** Resolves when nothing is held and the event loop has gone round without anything new being scheduled. */
async function untilQuiet() {
  for (let quiet = 0, stirred = 0; quiet < QUIET_TURNS && !departure; ) {
    const before = stirs;
    await (holds.size ? untilReleased() : nextTurn());
    quiet = holds.size || (stirs !== before && stirred++ < STIRRED_TURNS) ? 0 : quiet + 1;
  }
}
