// Works out which of the rows that scrolling has shown are gone, and where they belong.

const { ELEMENT_NODE, Map, Math, Set, boxOf, nodeTypeOf, textOf } = require("natives");
const { state } = require("state");

/** @import { List, Row, RowLog } from "content/row-log" */

/** @typedef {Map<Node, Node[]>} RestoredLists By parent: its children and the copies of its lost rows, as they show. */

/** Fewer texts that went away are a hint, a banner or a spinner. */
const FEWEST_LOST_TEXTS = 3;
/** Rows are compared only with those in the same bands of this height. */
const BAND_PIXELS = 200;

/** @returns {RestoredLists} */
function listsWithLostRows() {
  /** @type {RestoredLists} */
  const restored = new Map();
  for (const log of state.view.scrolling.rowLogs.values()) {
    if (log.container.isConnected) {
      log.scan();
      log.lists.forEach((list) => restore(list, log, restored));
    }
  }
  return restored;
}

/**
 * @param {List} list
 * @param {RowLog} log
 * @param {RestoredLists} restored
 */
function restore(list, log, restored) {
  const rows = withoutReplaced(list.rows);
  const lost = rows.filter((row) => isGone(row) && !isOnScreen(row, list, log));
  if (new Set(lost.map((row) => row.text)).size < FEWEST_LOST_TEXTS) {
    return;
  }
  const present = new Map(list.rows.filter((row) => !isGone(row)).map((row) => [row.element, row]));
  const origin = log.origin();
  for (const [parent, lostOfParent] of Map.groupBy(lost, presentParentOf)) {
    const placed = lostOfParent.map(({ copy, top, left }) => ({ node: /** @type {Node} */ (copy), top, left }));
    let place = { top: -Infinity, left: 0 };
    for (const node of restored.get(parent) ?? parent.childNodes) {
      // What has no box stays behind the node before it.
      place = present.get(/** @type {Element} */ (node)) ?? placeInList(node, origin, list) ?? place;
      placed.push({ node, top: place.top, left: place.left });
    }
    placed.sort((one, other) => Math.round(one.top) - Math.round(other.top) || one.left - other.left);
    restored.set(
      parent,
      placed.map(({ node }) => node),
    );
  }
}

/** @param {Row} row */
function isGone(row) {
  return !row.element.isConnected || textOf(row.element) !== row.text;
}

/**
 * What went away while it could be seen was not dropped to save work.
 * @param {Row} row
 * @param {List} list
 * @param {RowLog} log
 */
function isOnScreen(row, list, log) {
  const { scrollTop, scrollLeft, clientWidth } = log.container;
  const middle = row.top + list.shift + row.height / 2 - scrollTop;
  const centre = row.left + row.width / 2 - scrollLeft;
  return middle > 0 && middle < log.screenHeight() && centre > 0 && centre < clientWidth;
}

/**
 * Of the rows that have stood in one place, the latest counts.
 * @param {Row[]} rows
 */
function withoutReplaced(rows) {
  /** @type {Map<number, Row[]>} */
  const keptByBand = new Map();
  return rows
    .toSorted((one, other) => other.seenInScan - one.seenInScan)
    .filter((row) => {
      const bands = bandsOf(row);
      if (bands.some((band) => keptByBand.get(band)?.some((later) => replaces(later, row)))) {
        return false;
      }
      bands.forEach((band) => keptByBand.set(band, [...(keptByBand.get(band) ?? []), row]));
      return true;
    });
}

/** @param {Row} row */
function bandsOf(row) {
  const bands = [];
  for (let band = Math.floor(row.top / BAND_PIXELS); band * BAND_PIXELS < row.top + row.height; band++) {
    bands.push(band);
  }
  return bands;
}

/**
 * @param {Row} later
 * @param {Row} row
 */
function replaces(later, row) {
  const sharedHeight = Math.min(later.top + later.height, row.top + row.height) - Math.max(later.top, row.top);
  const sharedWidth = Math.min(later.left + later.width, row.left + row.width) - Math.max(later.left, row.left);
  const leastHeight = later.text === row.text ? 1 : Math.min(later.height, row.height) / 2;
  const isInItsPlace = sharedHeight > leastHeight && sharedWidth > Math.min(later.width, row.width) / 2;
  return isInItsPlace && later.seenInScan > row.seenInScan;
}

/**
 * Some lists make their wrappers anew with their rows.
 * @param {Row} row
 */
function presentParentOf({ ancestors }) {
  let [parent] = ancestors;
  for (const ancestor of ancestors.slice(1)) {
    const isLikeIt = (/** @type {Element} */ child) => child.localName === ancestor.localName && textOf(child)?.trim();
    parent = ancestor.isConnected ? ancestor : ([...parent.children].find(isLikeIt) ?? parent);
  }
  return parent;
}

/**
 * @param {Node} node
 * @param {{ top: number, left: number }} origin
 * @param {List} list
 */
function placeInList(node, origin, list) {
  const box = nodeTypeOf(node) === ELEMENT_NODE ? boxOf(node) : null;
  return box?.height ? { top: box.top - origin.top - list.shift, left: box.left - origin.left } : null;
}

module.exports = { listsWithLostRows };
