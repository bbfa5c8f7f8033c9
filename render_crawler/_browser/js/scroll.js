// Scrolls where something listens: step by step for scroll handlers, from target to target for observers.

const SCROLL_STEPS = 3000;
// How often a page or panel may grow before it is taken for an endless feed.
const FEED_LOADS = 50;
const STRIDE = 0.9;

let scrolling = null;
let hasScrolled = false;

function extent(element) {
  return element.scrollHeight + element.scrollWidth;
}

function overflows(element) {
  if (element.scrollHeight <= element.clientHeight + 1 && element.scrollWidth <= element.clientWidth + 1) return false;
  return element.clientHeight > 0 && /auto|scroll|hidden/.test(getComputedStyle(element).overflow);
}

/** The elements whose scrolling somebody would hear. */
function scrollers() {
  const captured = (target) => scrollCapturers.has(target) && !delegators.has(target);
  const heard = (target) => target.onscroll || scrollListeners.has(target) || captured(target);
  const list = [];
  let everywhere = false;
  for (const target of scrollCapturers) everywhere ||= captured(target);
  for (const win of windows) {
    if (!win.closed && (heard(win) || heard(win.document)) && win.document.scrollingElement) list.push(win.document.scrollingElement);
  }
  walk((element) => (everywhere || heard(element)) && overflows(element) && list.push(element));
  return list;
}

/** Moves one stride down, or else to the right. False at the end. */
function stride(element) {
  const page = element === element.ownerDocument.scrollingElement;
  const reached = scrolling.reached.get(element) ?? { top: 0, left: 0 };
  // A page that scrolls itself back must not be followed round and round.
  const top = Math.max(element.scrollTop, reached.top);
  const left = Math.max(element.scrollLeft, reached.left);
  element.scrollTo({ top: top + STRIDE * Math.min(element.clientHeight, innerHeight), behavior: "instant" });
  if (element.scrollTop <= top && !page) element.scrollTo({ left: left + STRIDE * element.clientWidth, behavior: "instant" });
  if (element.scrollTop <= top && element.scrollLeft <= left) return false;
  scrolling.reached.set(element, { top: element.scrollTop, left: element.scrollLeft });
  // The browser would tell the page only at its next frame.
  for (const type of ["scroll", "scrollend"]) dispatch(page ? element.ownerDocument : element, new Event(type, { bubbles: page }));
  return true;
}

/** Brings the next watched element into view. False if all have been seen. */
async function revealTarget() {
  for (const target of observedTargets.keys()) {
    if (!target.isConnected) observedTargets.delete(target);
    if (scrolling.seen.has(target) || !target.isConnected) continue;
    scrolling.seen.add(target);
    const before = target.getBoundingClientRect();
    target.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const after = target.getBoundingClientRect();
    if (before.top === after.top && before.left === after.left) continue;
    target.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    await nextFrame();
    return true;
  }
  return false;
}

function scrollOnce() {
  const { queue } = scrolling;
  for (let fresh = false; ; fresh = true) {
    while (queue.length) {
      if (queue[0].isConnected && stride(queue[0])) return true;
      queue.shift();
    }
    if (fresh) return false;
    queue.push(...scrollers());
  }
}

/** Scrolls on until the page has something to work out. False when there is nowhere left to go. */
async function scrollOn() {
  scrolling ??= { steps: 0, loads: 0, size: 0, queue: [], reached: new WeakMap(), seen: new WeakSet() };
  while (scrolling.steps++ < SCROLL_STEPS) {
    const added = harvest();
    // A virtual list swaps its rows, while a feed grows.
    const size = scrolling.steps > 1 && extent(scrolling.queue[0] ?? document.documentElement);
    if (scrolling.queue.length ? scrolling.size && size > scrolling.size : added) {
      if (++scrolling.loads >= FEED_LOADS) return false;
      // What was added may have pushed the element that asks for more out of view again.
      scrolling.seen = new WeakSet();
    }
    scrolling.size = size;
    renewBudget();
    if (!scrollOnce() && !(await revealTarget())) return false;
    hasScrolled = true;
    const before = changes;
    await nextTurn();
    await nextTurn();
    if (holds.size || nextTimer() || changes !== before || observedTargets.size) return true;
  }
  return false;
}
