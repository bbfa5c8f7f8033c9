// Scrolls, a screen at a time, the windows and elements whose scroll events the page listens to.

const config = require("config");
const { forEachElement } = require("dom/walk");
const { Boolean, Event, Math, clientHeightOf, clientWidthOf, dispatch, realGetComputedStyle } = require("natives");
const { reachableWindows, state } = require("state");

const rowLog = config.readsWhatIsShown ? require("content/row-log") : null;

/** How often a page may load more before it is taken for an endless feed. */
const MAX_FEED_LOADS = 50;
/** The share of a screen that one step moves. */
const STEP_SIZE = 0.9;
/** Sizes are rounded to whole pixels, so this much overflow is none. */
const ROUNDING_PIXELS = 1;

/**
 * @typedef {object} ScrollPosition
 * @property {number} top
 * @property {number} left
 * @property {number} contentSize Its height and width added up.
 * @property {number} feedLoads How often the content has grown.
 * @property {number | null} domChangesNearEnd Set if the step came within a screen of the bottom.
 */

/** @type {ScrollPosition} */
const START = { top: 0, left: 0, contentSize: Infinity, feedLoads: 0, domChangesNearEnd: null };

/** Scrolls one container by one step. False if all are at their ends. */
function scrollNextContainer() {
  if (scrollQueuedContainer()) {
    return true;
  }
  state.view.scrolling.containerQueue = findContainers();
  return scrollQueuedContainer();
}

function scrollQueuedContainer() {
  const queue = state.view.scrolling.containerQueue;
  if (rowLog) {
    // Of all of them, since one may be only the scroll bar of another.
    for (const container of queue.filter(hasOverflow)) {
      rowLog.noteRows(container);
    }
  }
  while (queue.length > 0) {
    const [container] = queue;
    if (container.isConnected && scrollOneStep(container)) {
      return true;
    }
    queue.shift();
  }
  return false;
}

function findContainers() {
  // A listener that captures hears the scrolling of everything inside its element.
  const isAllScrollingHeard = [...state.listeners.scrollCapture].some(capturesScrolling);
  /** @type {Element[]} */
  const containers = [];
  for (const win of reachableWindows()) {
    const isHeard = listensToScrolling(win) || listensToScrolling(win.document);
    if (isHeard && win.document.scrollingElement) {
      containers.push(win.document.scrollingElement);
    }
  }
  forEachElement((element) => {
    const isHeard = isAllScrollingHeard || listensToScrolling(element);
    if (isHeard && canScroll(element)) {
      containers.push(element);
    }
  });
  return containers;
}

/** @param {EventTarget} target */
function capturesScrolling(target) {
  return state.listeners.scrollCapture.has(target) && !state.listeners.frameworkRoots.has(target);
}

/** @param {EventTarget & { onscroll?: unknown }} target */
function listensToScrolling(target) {
  return Boolean(target.onscroll) || state.listeners.scroll.has(target) || capturesScrolling(target);
}

/** @param {Element} element */
function canScroll(element) {
  const overflows =
    element.scrollHeight > clientHeightOf(element) + ROUNDING_PIXELS ||
    element.scrollWidth > clientWidthOf(element) + ROUNDING_PIXELS;
  return overflows && clientHeightOf(element) > 0 && /auto|scroll|hidden/.test(realGetComputedStyle(element).overflow);
}

/**
 * Moves down, or else to the right. False at the end.
 * @param {Element} container
 */
function scrollOneStep(container) {
  const { furthestPositions } = state.view.scrolling;
  const furthest = furthestPositions.get(container) ?? START;
  const isWholePage = container === container.ownerDocument.scrollingElement;
  const screenHeight = Math.min(container.clientHeight, window.innerHeight);

  // A feed grows by a good part of a screen at a time; a virtual list only corrects its estimate by a little.
  const contentSize = container.scrollHeight + container.scrollWidth;
  const hasGrown = contentSize - furthest.contentSize > screenHeight / 2;
  // A feed that drops its first rows as it adds others keeps its size, and the browser moves back with the rows.
  const hasChangedNearEnd = furthest.domChangesNearEnd !== null && furthest.domChangesNearEnd !== state.dom.changes;
  const hasDroppedRows = hasChangedNearEnd && container.scrollTop > 0 && container.scrollTop < furthest.top;
  const feedLoads = hasGrown || hasDroppedRows ? furthest.feedLoads + 1 : furthest.feedLoads;
  if (feedLoads >= MAX_FEED_LOADS) {
    state.view.scrolling.wasCutShort = true;
    return false;
  }

  // A page that scrolls itself back must not be followed round and round.
  const top = hasDroppedRows ? container.scrollTop : Math.max(container.scrollTop, furthest.top);
  const left = Math.max(container.scrollLeft, furthest.left);
  container.scrollTo({ top: top + STEP_SIZE * screenHeight, behavior: "instant" });
  if (container.scrollTop <= top && !isWholePage) {
    container.scrollTo({ left: left + STEP_SIZE * container.clientWidth, behavior: "instant" });
  }
  if (container.scrollTop <= top && container.scrollLeft <= left) {
    return false;
  }
  const isNearEnd = container.scrollTop + 2 * screenHeight >= container.scrollHeight;
  furthestPositions.set(container, {
    top: container.scrollTop,
    left: container.scrollLeft,
    contentSize,
    feedLoads,
    domChangesNearEnd: isNearEnd ? state.dom.changes : null,
  });
  if (!config.plain) {
    announceScroll(container);
  }
  return true;
}

/** @param {Element} container */
function hasOverflow(container) {
  return container.scrollHeight > clientHeightOf(container) || container.scrollWidth > clientWidthOf(container);
}

/**
 * The browser would tell the page only at its next frame.
 * @param {Element} container
 */
function announceScroll(container) {
  const isWholePage = container === container.ownerDocument.scrollingElement;
  const eventTarget = isWholePage ? container.ownerDocument : container;
  dispatch(eventTarget, new Event("scroll", { bubbles: isWholePage }));
  dispatch(eventTarget, new Event("scrollend", { bubbles: isWholePage }));
}

module.exports = { MAX_FEED_LOADS, announceScroll, listensToScrolling, scrollNextContainer };
