// A table that can be filtered, sorted, extended, downloaded and printed. It shows what the address says.

/** @import { Child } from "./dom" */
/** @import { Value } from "./wording" */

const { downloadCsv } = require("./csv");
const { element, find } = require("./dom");
const { FilterControls } = require("./filter-controls");
const { changeParameters } = require("./routes");
const { keepFocus } = require("./show-more");
const { sorted } = require("./sorting");
const { formatValue } = require("./wording");

const ROWS_AT_FIRST = 50;
const ROWS_AT_A_TIME = 200;
const ROWS_IN_PRINT = 500;
const DESCENDING = "-";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} name In the address.
 * @property {string} label
 * @property {(row: Row) => Value} value Is sorted by, and is shown unless there is a `cell`.
 * @property {(row: Row) => Child[]} [cell]
 * @property {string} [className]
 */

/**
 * @template Row
 * @typedef {object} Filter
 * @property {string} name In the address.
 * @property {string} label
 * @property {{ value: string, label: string }[]} choices Without any, it has no drop-down.
 * @property {string} [noChoice] The label of the drop-down's first entry.
 * @property {(value: string) => string | undefined} describe
 * @property {(value: string) => (row: Row) => boolean} test
 */

/**
 * @template Row
 * @typedef {object} Table
 * @property {Column<Row>[]} columns
 * @property {Filter<Row>[]} filters
 * @property {(parameters: Record<string, string>) => Row[]} candidates The rows before any filter, in their order.
 * @property {(rows: Row[], query: string) => Row[]} search
 * @property {(rows: Row[]) => string} count Such as "3 pages".
 * @property {(rows: Row[]) => Value[][]} csv The headings first.
 * @property {(parameters: Record<string, string>) => string} [explain]
 */

/** @template Row */
class TableView {
  /**
   * @param {HTMLElement} root
   * @param {Table<Row>} table
   */
  constructor(root, table) {
    this.root = root;
    this.table = table;
    this.controls = new FilterControls(root, table.filters);
    this.body = find(root, "tbody");
    this.moreButton = find(root, ".more");
    /** @type {Row[]} */
    this.rows = [];
    // Stands for the parameters that `rows` were chosen by.
    this.selection = "";
    this.sort = "";
    this.limit = ROWS_AT_FIRST;

    find(root, "thead tr").append(...table.columns.map((column) => this.heading(column)));
    find(root, ".download").addEventListener("click", () =>
      downloadCsv(`${root.dataset.place}.csv`, table.csv(this.rows)),
    );
    this.moreButton.addEventListener("click", () => this.showMore());
    addEventListener("beforeprint", () => this.draw(Math.max(this.limit, ROWS_IN_PRINT)));
    addEventListener("afterprint", () => this.draw(this.limit));
  }

  /**
   * Rows that are there already stay, and so does the focus in them.
   * @param {Record<string, string>} parameters
   */
  show(parameters) {
    const selection = JSON.stringify({ ...parameters, page: undefined, rows: undefined });
    if (selection !== this.selection) {
      this.selection = selection;
      this.sort = parameters.sort ?? "";
      this.rows = this.select(parameters);
      this.body.replaceChildren();
      this.controls.show(parameters);
      this.markSortedColumn();
      find(this.root, ".explanation").textContent = this.table.explain?.(parameters) ?? "";
    }
    this.limit = Math.max(Number.parseInt(parameters.rows, 10) || 0, ROWS_AT_FIRST);
    this.draw(this.limit);
  }

  /** @param {Record<string, string>} parameters */
  select(parameters) {
    const { filters, columns } = this.table;
    const tests = filters.filter(({ name }) => parameters[name]).map(({ name, test }) => test(parameters[name]));
    const filtered = this.table.candidates(parameters).filter((row) => tests.every((test) => test(row)));
    const found = this.table.search(filtered, parameters.q ?? "");
    const column = columns.find((each) => this.directionOf(each));
    return column ? sorted(found, column.value, this.directionOf(column) === "descending") : found;
  }

  /** @param {Column<Row>} column */
  directionOf({ name }) {
    if (this.sort === name) {
      return "ascending";
    }
    return this.sort === DESCENDING + name ? "descending" : null;
  }

  /** @param {Column<Row>} column */
  heading(column) {
    const button = element("button", { type: "button" }, column.label);
    button.addEventListener("click", () => {
      const prefix = this.directionOf(column) === "ascending" ? DESCENDING : "";
      changeParameters({ sort: prefix + column.name });
    });
    const heading = element("th", { scope: "col", className: column.className ?? "" }, button);
    // Print shows it in place of the button.
    heading.dataset.label = column.label;
    return heading;
  }

  markSortedColumn() {
    for (const [position, heading] of this.root.querySelectorAll("thead th").entries()) {
      heading.ariaSort = this.directionOf(this.table.columns[position]);
    }
  }

  showMore() {
    const earlierLength = this.body.children.length;
    this.limit = earlierLength + ROWS_AT_A_TIME;
    this.draw(this.limit);
    keepFocus(this.moreButton, this.body, earlierLength);
    changeParameters({ rows: String(this.limit) }, { replace: true });
  }

  /** @param {number} limit */
  draw(limit) {
    const drawn = [...this.body.children];
    for (const surplus of drawn.slice(limit)) {
      surplus.remove();
    }
    for (const row of this.rows.slice(drawn.length, limit)) {
      this.body.append(this.rowElement(row));
    }
    const isWhole = this.rows.length <= limit;
    const count = this.table.count(this.rows);
    find(this.root, "[role=status]").textContent = isWhole ? count : `${count}, the first ${formatValue(limit)} shown`;
    this.moreButton.hidden = isWhole;
  }

  /** @param {Row} row */
  rowElement(row) {
    const cells = this.table.columns.map((column) => {
      const content = column.cell?.(row) ?? [formatValue(column.value(row))];
      const cell = element("td", { className: column.className ?? "" }, ...content);
      // A phone shows it in place of the heading.
      cell.dataset.label = column.label;
      return cell;
    });
    return element("tr", {}, ...cells);
  }
}

module.exports = { TableView };
