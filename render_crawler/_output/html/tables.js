// The searchable tables, and the dialog for one page. Text from the site only ever becomes text nodes.

const ROWS_AT_FIRST = 25;
const ROWS_AT_A_TIME = 200;
const ROWS_IN_PRINT = 500;

/** @typedef {string | number | null | undefined} Value */
/** @typedef {(Node | string)[]} Content */
/** @typedef {Value[]} Facts What a page says as served, or after its scripts, in the order of FACTS. */

const FACTS = [
  { name: "title", label: "Title" },
  { name: "description", label: "Description" },
  { name: "h1", label: "Main heading" },
  { name: "canonical", label: "Canonical URL" },
  { name: "robots", label: "Robots rules" },
  { name: "words", label: "Words" },
  { name: "links", label: "Links" },
];
const TITLE = FACTS.findIndex(({ name }) => name === "title");
const WORDS = FACTS.findIndex(({ name }) => name === "words");

/**
 * @typedef {object} ReportData From table_data.py. A row's kind, reach and section are indexes into these lists.
 * @property {string} origin
 * @property {[name: string, label: string][]} reaches
 * @property {[name: string, label: string][]} kinds
 * @property {string[]} sections
 * @property {[kind: number, url: string, detail: string, severity: string][]} findings
 * @property {[url: string, reach: number, depth: number | null, section: number, parent: string | null,
 *   served: Facts | null, live: Facts | "same" | null, changed: string[]][]} pages
 */

/** @type {ReportData} */
const data = JSON.parse(find(document, "#data").textContent);
const collator = new Intl.Collator("en", { numeric: true });

const reaches = data.reaches.map(([name, label]) => ({ name, label }));
const kinds = data.kinds.map(([name, label]) => ({ name, label }));
const findings = data.findings.map(([kind, url, detail, severity]) => ({ kind, url, detail, severity }));
const pages = data.pages.map(([url, reach, depth, section, parent, served, liveOrSame, changed]) => {
  const live = liveOrSame === "same" ? served : liveOrSame;
  const title = (live ?? served)?.[TITLE] ?? "";
  return { url, reach, depth, section, parent, served, live, changed, title, findings: /** @type {Finding[]} */ ([]) };
});
/** @typedef {(typeof findings)[number]} Finding */
/** @typedef {(typeof pages)[number]} Page */

const pagesByUrl = new Map(pages.map((page) => [page.url, page]));
for (const finding of findings) {
  pagesByUrl.get(finding.url)?.findings.push(finding);
}

/**
 * An element that the report is sure to have.
 * @param {ParentNode} root
 * @param {string} selector
 */
function find(root, selector) {
  return /** @type {HTMLElement} */ (root.querySelector(selector));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Content} children
 */
function element(tag, properties, ...children) {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

/** @param {Value} value */
function formatValue(value) {
  return typeof value === "number" ? value.toLocaleString("en") : (value ?? "–");
}

/**
 * A missing value comes after all others.
 * @param {Value} first
 * @param {Value} second
 */
function compareValues(first, second) {
  const firstIsMissing = first === null || first === undefined;
  const secondIsMissing = second === null || second === undefined;
  if (firstIsMissing) {
    return secondIsMissing ? 0 : 1;
  }
  if (secondIsMissing) {
    return -1;
  }
  return typeof first === "number" ? first - Number(second) : collator.compare(first, String(second));
}

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} name
 * @property {(row: Row) => Value} value Is sorted by, and is shown unless there is a `cell`.
 * @property {(row: Row) => Content} [cell]
 * @property {string} [className]
 */

/**
 * @template Row
 * @typedef {object} TableLayout
 * @property {string} noun
 * @property {Column<Row>[]} columns
 * @property {(row: Row) => string} searchText
 * @property {Record<string, string[]>} filters Each drop-down's choices, by the field of a row that it filters.
 */

/** @template {Record<string, unknown>} Row */
class SearchableTable {
  /**
   * @param {HTMLElement} root
   * @param {Row[]} rows
   * @param {TableLayout<Row>} layout
   */
  constructor(root, rows, layout) {
    this.root = root;
    this.rows = rows;
    this.matchingRows = rows;
    this.layout = layout;
    this.limit = ROWS_AT_FIRST;
    this.searchBox = /** @type {HTMLInputElement} */ (find(root, "input"));
    this.selects = [...root.querySelectorAll("select")];
    this.moreButton = find(root, ".tally button");

    for (const select of this.selects) {
      select.append(...layout.filters[select.name].map((label, index) => new Option(label, String(index))));
    }
    find(root, "thead tr").append(...layout.columns.map((column) => this.heading(column)));
    find(root, ".controls").addEventListener("input", () => this.filter());
    this.moreButton.addEventListener("click", () => {
      this.limit += ROWS_AT_A_TIME;
      this.draw(this.limit);
    });
    addEventListener("beforeprint", () => this.draw(Math.max(this.limit, ROWS_IN_PRINT)));
    addEventListener("afterprint", () => this.draw(this.limit));
    this.filter();
  }

  /** @param {Column<Row>} column */
  heading(column) {
    const button = element("button", { type: "button" }, column.name);
    const heading = element("th", { scope: "col", className: column.className ?? "" }, button);
    button.addEventListener("click", () => {
      const descending = heading.ariaSort === "ascending";
      for (const other of find(this.root, "thead tr").children) {
        other.ariaSort = null;
      }
      heading.ariaSort = descending ? "descending" : "ascending";
      const direction = descending ? -1 : 1;
      this.rows.sort((first, second) => direction * compareValues(column.value(first), column.value(second)));
      this.filter();
    });
    return heading;
  }

  /**
   * @param {string} filterName
   * @param {string} choice
   */
  showOnly(filterName, choice) {
    this.searchBox.value = "";
    for (const select of this.selects) {
      select.value = select.name === filterName ? choice : "";
    }
    this.filter();
    this.root.scrollIntoView();
    this.selects.find((select) => select.name === filterName)?.focus({ preventScroll: true });
  }

  filter() {
    const words = this.searchBox.value.toLowerCase().match(/\S+/g) ?? [];
    const usedSelects = this.selects.filter((select) => select.value !== "");
    const choices = usedSelects.map((select) => ({ field: select.name, index: Number(select.value) }));
    this.matchingRows = this.rows.filter((row) => {
      const text = words.length > 0 ? this.layout.searchText(row).toLowerCase() : "";
      return choices.every(({ field, index }) => row[field] === index) && words.every((word) => text.includes(word));
    });
    this.limit = ROWS_AT_FIRST;
    this.draw(this.limit);
  }

  /** @param {number} limit */
  draw(limit) {
    const rows = this.matchingRows.slice(0, limit);
    find(this.root, "tbody").replaceChildren(...rows.map((row) => this.rowElement(row)));
    const count = `Showing ${formatValue(rows.length)} of ${formatValue(this.matchingRows.length)}.`;
    find(this.root, "[role=status]").textContent = rows.length > 0 ? count : `No ${this.layout.noun} match.`;
    this.moreButton.hidden = rows.length === this.matchingRows.length;
  }

  /** @param {Row} row */
  rowElement(row) {
    const cells = this.layout.columns.map((column) => {
      const content = column.cell?.(row) ?? [formatValue(column.value(row))];
      return element("td", { className: column.className ?? "" }, ...content);
    });
    return element("tr", {}, ...cells);
  }
}

/** @param {string} url Is only a path if it is on the crawl's own origin. */
function linkToSite(url) {
  const href = url.startsWith("/") ? data.origin + url : url;
  return /^https?:\/\//.test(href) ? element("a", { href, target: "_blank", className: "address" }, url) : url;
}

/** @param {{ url: string }} row */
function addressCell({ url }) {
  const page = pagesByUrl.get(url);
  if (!page) {
    return [linkToSite(url)];
  }
  return [element("button", { type: "button", className: "address", onclick: () => openPageDialog(page) }, url)];
}

/** @param {Finding} finding */
function kindCell({ kind, severity }) {
  const { label } = kinds[kind];
  return [element("span", { className: `severity ${severity}` }, severity), ` ${label}`];
}

/** @param {Page} page */
function reachCell(page) {
  const { name, label } = reaches[page.reach];
  return [element("i", { className: name }), label];
}

/**
 * @param {Page} page
 * @param {number} index Into FACTS.
 */
function factRow(page, index) {
  const { name, label } = FACTS[index];
  const served = formatValue(page.served?.[index]);
  const live = page.live ? formatValue(page.live[index]) : "Scripts were not run";
  const isCount = typeof page.live?.[index] === "number";
  const differs = isCount ? served !== live : page.changed.includes(name);
  const liveCell = element("td", {}, differs ? element("mark", {}, live) : live);
  return element("tr", {}, element("th", { scope: "row" }, label), element("td", {}, served), liveCell);
}

/** @param {Page} page */
function openPageDialog(page) {
  const dialog = /** @type {HTMLDialogElement} */ (find(document, "dialog"));
  const items = page.findings.map((finding) => element("li", {}, ...kindCell(finding), `: ${finding.detail}`));
  find(dialog, "h2").replaceChildren(linkToSite(page.url));
  find(dialog, "p").replaceChildren(...reachCell(page), page.parent ? `. Linked from ${page.parent}` : "");
  find(dialog, "tbody").replaceChildren(...FACTS.map((_fact, index) => factRow(page, index)));
  find(dialog, "ul").replaceChildren(...items);
  dialog.showModal();
}

const findingsTable = new SearchableTable(find(document, "#findings .listing"), findings, {
  noun: "findings",
  columns: [
    { name: "Kind", value: (row) => row.kind, cell: kindCell, className: "kind" },
    { name: "Address", value: (row) => row.url, cell: addressCell },
    { name: "Detail", value: (row) => row.detail },
  ],
  searchText: (row) => `${row.url} ${row.detail} ${kinds[row.kind].label} ${kinds[row.kind].name}`,
  filters: { kind: kinds.map(({ label }) => label) },
});

const pagesTable = new SearchableTable(find(document, "#pages .listing"), pages, {
  noun: "pages",
  columns: [
    { name: "Address", value: (row) => row.url, cell: addressCell },
    { name: "Title", value: (row) => row.title },
    { name: "Reach", value: (row) => row.reach, cell: reachCell, className: "reach" },
    { name: "Depth", value: (row) => row.depth, className: "number" },
    { name: "Words served", value: (row) => row.served?.[WORDS], className: "number" },
    { name: "After scripts", value: (row) => row.live?.[WORDS], className: "number" },
    { name: "Findings", value: (row) => row.findings.length, className: "number" },
  ],
  searchText: (row) => `${row.url} ${row.title}`,
  filters: { reach: reaches.map(({ label }) => label), section: data.sections },
});

for (const link of document.querySelectorAll("[data-section], [data-kind]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const { section = "", kind } = /** @type {HTMLElement} */ (link).dataset;
    if (kind) {
      findingsTable.showOnly("kind", String(kinds.findIndex(({ name }) => name === kind)));
    } else {
      pagesTable.showOnly("section", section);
    }
  });
}

document.documentElement.classList.add("has-tables");
