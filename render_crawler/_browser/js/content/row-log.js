// A virtual list drops its rows as they leave the screen, or fills them with other text. Nothing tells in advance that
// a list is one, so before each scroll step we copy the rows that are new. lost-rows.js puts the dropped ones back.

const { copyOfRow } = require("content/copy");
const {
  Map,
  Math,
  WeakMap,
  assign,
  boxOf,
  clientHeightOf,
  realGetComputedStyle,
  textOf,
  unboundGetter,
} = require("natives");
const { state } = require("state");

const childrenOf = unboundGetter(Element.prototype, "children");

/** In screens. A taller element is looked into, unless it is one of several that are alike. */
const TALLEST_ROW = 0.5;
const TALLEST_REPEATED_ROW = 2;

/**
 * @typedef {object} Row A block of text, where it was last seen. Its place does not depend on the scroll position.
 * @property {Element} element
 * @property {Element[]} ancestors From the container down.
 * @property {string} text
 * @property {Element} copy
 * @property {number} top Less the `shift` of its list.
 * @property {number} left
 * @property {number} width
 * @property {number} height
 * @property {number} seenInScan
 *
 * @typedef {object} List The rows that have the same tags above them.
 * @property {Row[]} rows
 * @property {number} shift How far its rows have been moved together, as when the first ones are removed.
 *
 * @typedef {{ element: Element, ancestors: Element[], text: string, box: DOMRect }} Sighting
 */

/** The rows that one scrolling element has had. */
class RowLog {
  /** @type {Map<string, List>} */
  lists = new Map();
  scans = 0;
  /** True if scrolling sideways has changed the text of rows. */
  changesSideways = false;

  /** @type {WeakMap<Element, Row>} */
  #latestRows = new WeakMap();
  #domAtLastScan = "";
  #scrollLeftAtLastScan = 0;

  /** @param {Element} container */
  constructor(container) {
    this.container = container;
  }

  /** Where the container's content begins, in the coordinates of the window. */
  origin() {
    const { container } = this;
    const box = container === container.ownerDocument.scrollingElement ? { top: 0, left: 0 } : boxOf(container);
    return { top: box.top - container.scrollTop, left: box.left - container.scrollLeft };
  }

  screenHeight() {
    return Math.min(clientHeightOf(this.container), window.innerHeight);
  }

  scan() {
    const dom = `${state.dom.changes} ${state.dom.changedAt}`;
    if (dom === this.#domAtLastScan) {
      return;
    }
    this.#domAtLastScan = dom;
    this.scans++;
    /** @type {Map<string, Sighting[]>} */
    const sightings = new Map();
    findRows([this.container], "", this.screenHeight(), sightings);
    for (const [path, ofOneList] of sightings) {
      const list = this.lists.get(path) ?? { rows: [], shift: 0 };
      this.lists.set(path, list);
      this.#update(list, ofOneList);
    }
    this.#scrollLeftAtLastScan = this.container.scrollLeft;
  }

  /**
   * @param {List} list
   * @param {Sighting[]} sightings
   */
  #update(list, sightings) {
    const origin = this.origin();
    const shifts = sightings.flatMap((sighting) => {
      const row = this.#unchangedRow(sighting);
      return row ? [sighting.box.top - origin.top - row.top] : [];
    });
    list.shift = median(shifts) ?? list.shift;

    for (const sighting of sightings) {
      const { element, ancestors, text, box } = sighting;
      const place = {
        top: box.top - origin.top - list.shift,
        left: box.left - origin.left,
        width: box.width,
        height: box.height,
        seenInScan: this.scans,
      };
      const known = this.#unchangedRow(sighting);
      if (known) {
        // Some lists park their spare rows far above the page.
        assign(known, box.bottom > origin.top ? place : { seenInScan: this.scans });
        continue;
      }
      const row = { element, ancestors, text, copy: copyOfRow(element), ...place };
      this.changesSideways ||= this.container.scrollLeft !== this.#scrollLeftAtLastScan;
      this.#latestRows.set(element, row);
      list.rows.push(row);
    }
  }

  /** @param {Sighting} sighting */
  #unchangedRow({ element, text }) {
    const row = this.#latestRows.get(element);
    return row?.text === text ? row : null;
  }
}

/** @param {number[]} numbers */
function median(numbers) {
  return numbers.sort((one, other) => one - other).at(Math.floor(numbers.length / 2));
}

/**
 * @param {Element[]} ancestors The last is looked into.
 * @param {string} path Their tags.
 * @param {number} screenHeight
 * @param {Map<string, Sighting[]>} sightings By path.
 */
function findRows(ancestors, path, screenHeight, sightings) {
  const parent = ancestors[ancestors.length - 1];
  const children = [...childrenOf(parent), ...(state.dom.shadowRoots.get(parent)?.children ?? [])];
  const withText = children.filter((element) => /\S/.test(textOf(element) ?? "") && !isInvisible(element));
  const byKind = Map.groupBy(withText, kindOf);

  for (const element of withText) {
    const box = boxOf(element);
    const repeats = (byKind.get(kindOf(element))?.length ?? 0) > 1;
    const isTall = box.height > screenHeight * (repeats ? TALLEST_REPEATED_ROW : TALLEST_ROW);
    if (box.height > 0 && !isTall) {
      const ofOneList = sightings.get(path) ?? [];
      sightings.set(path, ofOneList);
      ofOneList.push({ element, ancestors, text: textOf(element) ?? "", box });
    } else if (mayHoldRows(element)) {
      findRows([...ancestors, element], `${path} ${element.localName}`, screenHeight, sightings);
    }
  }
}

/** @param {Element} element */
function kindOf(element) {
  return `${element.localName} ${element.classList[0]}`;
}

/**
 * Lists measure their text in such elements.
 * @param {Element} element
 */
function isInvisible(element) {
  return realGetComputedStyle(element).visibility === "hidden";
}

/**
 * One that scrolls by itself has a log of its own.
 * @param {Element} element
 */
function mayHoldRows(element) {
  const { display, position } = realGetComputedStyle(element);
  return display !== "none" && position !== "fixed" && (element === element.ownerDocument.body || !scrolls(element));
}

/** @param {Element} element */
function scrolls(element) {
  return (
    element.scrollHeight > clientHeightOf(element) + 1 && /auto|scroll/.test(realGetComputedStyle(element).overflowY)
  );
}

/** @param {Element} container One that is about to be scrolled. */
function noteRows(container) {
  const { rowLogs } = state.view.scrolling;
  const log = rowLogs.get(container) ?? new RowLog(container);
  rowLogs.set(container, log);
  log.scan();
}

/** @param {Element} target One that is about to be brought into view. */
function noteRowsAround(target) {
  let container = target.parentElement;
  while (container && !scrolls(container)) {
    container = container.parentElement;
  }
  const scroller = container ?? target.ownerDocument.scrollingElement;
  if (scroller) {
    noteRows(scroller);
  }
}

module.exports = { RowLog, noteRows, noteRowsAround };
