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
  const reached = scrolling.reached.get(element) ?? { top: 0, left: 0, size: Infinity, loads: 0 };
  // A feed grows by a good part of a screen at a time; a virtual list only corrects its estimate by a little.
  const size = extent(element);
  const loads = reached.loads + (size - reached.size > Math.min(element.clientHeight, innerHeight) / 2);
  if (loads >= FEED_LOADS) return false;
  // A page that scrolls itself back must not be followed round and round.
  const top = Math.max(element.scrollTop, reached.top);
  const left = Math.max(element.scrollLeft, reached.left);
  element.scrollTo({ top: top + STRIDE * Math.min(element.clientHeight, innerHeight), behavior: "instant" });
  if (element.scrollTop <= top && !page) element.scrollTo({ left: left + STRIDE * element.clientWidth, behavior: "instant" });
  if (element.scrollTop <= top && element.scrollLeft <= left) return false;
  scrolling.reached.set(element, { top: element.scrollTop, left: element.scrollLeft, size, loads });
  // The browser would tell the page only at its next frame.
  for (const type of ["scroll", "scrollend"]) dispatch(page ? element.ownerDocument : element, new Event(type, { bubbles: page }));
  return true;
}

/** Brings the next watched element into view. False if all have been seen. */
async function revealTarget() {
  const { targets, seen } = scrolling;
  for (let fresh = false; ; fresh = true) {
    while (targets.length) {
      const target = targets.shift();
      if (!target.isConnected || !observedTargets.has(target)) continue;
      seen.add(target);
      scrolling.justSeen.push(target);
      const before = target.getBoundingClientRect();
      target.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
      const after = target.getBoundingClientRect();
      if (before.top === after.top && before.left === after.left) continue;
      target.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
      await nextFrame();
      return true;
    }
    if (fresh || scrolling.loads++ >= FEED_LOADS) return false;
    for (const target of observedTargets.keys()) {
      if (!target.isConnected) observedTargets.delete(target);
      else if (!seen.has(target)) targets.push(target);
    }
  }
}

function scrollOnce() {
  const { panels } = scrolling;
  for (let fresh = false; ; fresh = true) {
    while (panels.length) {
      if (panels[0].isConnected && stride(panels[0])) return true;
      panels.shift();
    }
    if (fresh) return false;
    panels.push(...scrollers());
  }
}

/** Some sites hold their scripts back until the first sign of a person. True if this one listens for that. */
function movePointer() {
  const heard = [window, document, document.body].some((target) => pointerListeners.has(target) && !delegators.has(target));
  if (heard) dispatch(document.body ?? document, new MouseEvent("mousemove", { bubbles: true, clientX: 1, clientY: innerHeight / 2 }));
  return heard;
}

/** Scrolls on until the page has something to work out. False when there is nowhere left to go. */
async function scrollOn() {
  scrolling ??= { steps: 0, loads: 0, panels: [], reached: new WeakMap(), targets: [], seen: new WeakSet(), justSeen: [] };
  while (scrolling.steps++ < SCROLL_STEPS) {
    harvest();
    // What was added may have pushed the element that asks for more out of view again.
    for (const target of scrolling.justSeen.splice(0)) if (changes !== scrolling.changes) scrolling.seen.delete(target);
    const before = (scrolling.changes = changes);
    renewBudget();
    if (scrolling.steps === 1 && movePointer()) return true;
    if (!scrollOnce() && !(await revealTarget())) return false;
    hasScrolled = true;
    await nextTurn();
    await nextTurn();
    if (holds.size || nextTimer() || changes !== before || observedTargets.size) return true;
  }
  return false;
}
