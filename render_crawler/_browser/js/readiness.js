// When a page is ready: nothing is pending, no short timer is left, and a frame would change nothing.

// Finding new links earns a page's timers a fresh budget, this often at most.
const RENEWALS = 3;
const FRAME_ROUNDS = 10;
// A link that stays this long has been within a person's reach.
const LASTING_MS = 1000;

let renewals = 0;
let linksAtRenewal = null;

function earnsRenewal() {
  if (phase !== "load" || linksAtRenewal === null || renewals >= RENEWALS) return false;
  const links = currentLinks(new Map(linksAtRenewal));
  if (links.size === linksAtRenewal.size) return false;
  linksAtRenewal = links;
  renewals++;
  renewBudget();
  return true;
}

/** Waits until only timers are left. The caller, which also sees scripts load, says whether to `skip` to them. */
async function settle() {
  for (let frames = 0; !departure; frames++) {
    await untilQuiet();
    await afterEndlessFrames();
    noteAnimations();
    if (nextTimer() || (earnsRenewal() && nextTimer())) return { departure, timers: true };
    if (frames >= FRAME_ROUNDS || !(await frame())) break;
  }
  return { departure, timers: false };
}

/** Runs the next timer, and then any that merely tick on, while nothing else stirs. */
async function skip() {
  if (phase === "load") linksAtRenewal ??= currentLinks();
  let timer = nextTimer();
  while (timer && !holds.size && !departure) {
    if (timer.delay >= LASTING_MS) phase === "load" ? currentLinks(passing) : harvest();
    await runEarly(timer);
    timer = nextTimer();
    if (!tickers.has(timer?.kind)) break;
  }
  return settle();
}
