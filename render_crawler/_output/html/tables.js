// The searchable tables, and the dialog for one page. Text from the site only ever becomes text nodes.

const ROWS_AT_FIRST = 25;
const ROWS_AT_A_TIME = 200;
const ROWS_IN_PRINT = 500;
// In the order of a reading's array.
const FIELDS = [
  ["title", "Title"], ["description", "Description"], ["h1", "Main heading"], ["canonical", "Canonical URL"],
  ["robots", "Robots rules"], ["words", "Words"], ["links", "Links"],
];
const WORDS = FIELDS.findIndex(([name]) => name === "words");

const data = JSON.parse(document.getElementById("data").textContent);
const collator = new Intl.Collator("en", { numeric: true });

const pages = data.pages.map(([url, reach, depth, section, parent, served, reading, changed]) => {
  const live = reading === "same" ? served : reading;
  return { url, reach, depth, section, parent, served, live, changed, title: (live ?? served)?.[0] ?? "", findings: [] };
});
const pagesByUrl = new Map(pages.map((page) => [page.url, page]));
const findings = data.findings.map(([kind, url, detail]) => ({ kind, url, detail, label: data.kinds[kind][1] }));
for (const finding of findings) pagesByUrl.get(finding.url)?.findings.push(finding);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const shown = (value) => (typeof value === "number" ? value.toLocaleString("en") : (value ?? "–"));

function compareValues(one, other) {
  if (one == null || other == null) return (one == null) - (other == null);
  return typeof one === "number" ? one - other : collator.compare(one, other);
}

class Listing {
  /** A column has a `name`, a `value` to sort by, and may have a `cell` to show instead. */
  constructor(root, rows, { noun, columns, searched, filters }) {
    Object.assign(this, { root, rows, noun, columns, searched, limit: ROWS_AT_FIRST });
    this.search = root.querySelector("input");
    this.selects = [...root.querySelectorAll("select")];
    this.more = root.querySelector(".tally button");
    for (const select of this.selects) {
      select.append(...filters[select.name].map((label, index) => new Option(label, index)));
    }
    root.querySelector("thead tr").append(...columns.map((column) => this.heading(column)));
    root.querySelector(".controls").addEventListener("input", () => this.filter());
    this.more.addEventListener("click", () => this.draw((this.limit += ROWS_AT_A_TIME)));
    addEventListener("beforeprint", () => this.draw(Math.max(this.limit, ROWS_IN_PRINT)));
    addEventListener("afterprint", () => this.draw(this.limit));
    this.filter();
  }

  heading(column) {
    const button = element("button", { type: "button" }, column.name);
    const heading = element("th", { scope: "col", className: column.style ?? "" }, button);
    button.addEventListener("click", () => {
      const direction = heading.ariaSort === "ascending" ? -1 : 1;
      for (const other of heading.parentNode.children) other.ariaSort = null;
      heading.ariaSort = direction === 1 ? "ascending" : "descending";
      this.rows.sort((one, other) => direction * compareValues(column.value(one), column.value(other)));
      this.filter();
    });
    return heading;
  }

  showOnly(name, value) {
    this.search.value = "";
    for (const select of this.selects) select.value = select.name === name ? value : "";
    this.filter();
    this.root.scrollIntoView();
    this.selects.find((select) => select.name === name).focus({ preventScroll: true });
  }

  filter() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = this.selects.filter(({ value }) => value).map(({ name, value }) => [name, Number(value)]);
    this.matches = this.rows.filter((row) => {
      const text = words.length ? this.searched(row).toLowerCase() : "";
      return chosen.every(([name, value]) => row[name] === value) && words.every((word) => text.includes(word));
    });
    this.draw((this.limit = ROWS_AT_FIRST));
  }

  draw(limit) {
    const rows = this.matches.slice(0, limit);
    const cell = (row, { cell, value, style = "" }) =>
      element("td", { className: style }, ...(cell?.(row) ?? [shown(value(row))]));
    const lines = rows.map((row) => element("tr", {}, ...this.columns.map((column) => cell(row, column))));
    this.root.querySelector("tbody").replaceChildren(...lines);
    this.root.querySelector("[role=status]").textContent = rows.length
      ? `Showing ${shown(rows.length)} of ${shown(this.matches.length)}.`
      : `No ${this.noun} match.`;
    this.more.hidden = rows.length === this.matches.length;
  }
}

function linkToSite(url) {
  const href = url.startsWith("/") ? data.origin + url : url;
  return /^https?:\/\//.test(href) ? element("a", { href, target: "_blank", className: "address" }, url) : url;
}

function pageOpener(url) {
  const page = pagesByUrl.get(url);
  if (!page) return linkToSite(url);
  return element("button", { type: "button", className: "address", onclick: () => openPage(page) }, url);
}

function severityOf(finding) {
  const severity = data.kinds[finding.kind][2];
  return element("span", { className: `severity ${severity}` }, severity);
}

function reachOf(page) {
  const [name, label] = data.reaches[page.reach];
  return [element("i", { className: name }), label];
}

function fieldRow(page, [name, label], index) {
  const served = shown(page.served?.[index]);
  const live = page.live ? shown(page.live[index]) : "Scripts were not run";
  const isCount = typeof page.live?.[index] === "number";
  const differs = isCount ? served !== live : page.changed.includes(name);
  const after = differs ? element("mark", {}, live) : live;
  return element("tr", {}, element("th", { scope: "row" }, label), element("td", {}, served), element("td", {}, after));
}

function openPage(page) {
  const dialog = document.querySelector("dialog");
  const item = (finding) => element("li", {}, severityOf(finding), ` ${finding.label}: ${finding.detail}`);
  dialog.querySelector("h2").replaceChildren(linkToSite(page.url));
  dialog.querySelector("p").replaceChildren(...reachOf(page), page.parent ? `. Linked from ${page.parent}` : "");
  dialog.querySelector("tbody").replaceChildren(...FIELDS.map((field, index) => fieldRow(page, field, index)));
  dialog.querySelector("ul").replaceChildren(...page.findings.map(item));
  dialog.showModal();
}

const findingListing = new Listing(document.querySelector("#findings .listing"), findings, {
  noun: "findings",
  columns: [
    { name: "Kind", value: (row) => row.kind, cell: (row) => [severityOf(row), ` ${row.label}`], style: "kind" },
    { name: "Address", value: (row) => row.url, cell: (row) => [pageOpener(row.url)] },
    { name: "Detail", value: (row) => row.detail },
  ],
  searched: (row) => `${row.url} ${row.detail} ${row.label} ${data.kinds[row.kind][0]}`,
  filters: { kind: data.kinds.map(([, label]) => label) },
});

const pageListing = new Listing(document.querySelector("#pages .listing"), pages, {
  noun: "pages",
  columns: [
    { name: "Address", value: (row) => row.url, cell: (row) => [pageOpener(row.url)] },
    { name: "Title", value: (row) => row.title },
    { name: "Reach", value: (row) => row.reach, cell: reachOf, style: "reach" },
    { name: "Depth", value: (row) => row.depth, style: "number" },
    { name: "Words served", value: (row) => row.served?.[WORDS], style: "number" },
    { name: "After scripts", value: (row) => row.live?.[WORDS], style: "number" },
    { name: "Findings", value: (row) => row.findings.length, style: "number" },
  ],
  searched: (row) => `${row.url} ${row.title}`,
  filters: { reach: data.reaches.map(([, label]) => label), section: data.sections },
});

for (const link of document.querySelectorAll("[data-section], [data-kind]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const { section, kind } = link.dataset;
    if (kind) findingListing.showOnly("kind", data.kinds.findIndex(([name]) => name === kind));
    else pageListing.showOnly("section", section);
  });
}

document.documentElement.classList.add("has-tables");
