// The columns and filters of the table of pages.

/** @import { Address, Site } from "./data" */
/** @import { Column, Filter, Table } from "./table-view" */

const { addressLink, pageLink, wholeUrl } = require("./addresses");
const { element } = require("./dom");
const { searchTerms } = require("./search");
const { counted, formatValue } = require("./wording");

const FOUND_LABEL = "Found without JavaScript";
const READ_LABEL = "Read without JavaScript";
// By the names in page_filters.py.
const FILTER_LABELS = { found: FOUND_LABEL, read: READ_LABEL, section: "Section", bot: "Bots", list: "" };

/**
 * By the number of an address: the label of the last choice of a filter that holds it.
 * @param {Site} site
 * @param {string} filterName
 */
function labelsOf(site, filterName) {
  /** @type {Map<number, string>} */
  const labels = new Map();
  for (const { label, numbers } of site.choices[filterName]) {
    for (const number of numbers) {
      labels.set(number, label);
    }
  }
  return labels;
}

/**
 * @param {string | undefined} label
 * @param {string} colourOfNo
 */
function answerCell(label, colourOfNo) {
  if (!label) {
    return [formatValue(null)];
  }
  const colours = { Yes: "fine", No: colourOfNo };
  const [answer] = label.split(",");
  const colour = answer === "Yes" || answer === "No" ? colours[answer] : "other";
  return [element("span", { className: `square ${colour}` }), label];
}

/**
 * @param {Site} site
 * @param {string} name
 * @param {string} label
 * @returns {Filter<Address>}
 */
function pageFilter(site, name, label) {
  const choices = site.choices[name];
  const choiceOf = (/** @type {string} */ value) => choices.find((choice) => choice.value === value);
  return {
    name,
    label,
    choices: label ? choices.filter(({ numbers }) => numbers.length > 0) : [],
    describe: (value) => choiceOf(value)?.label,
    test(value) {
      const numbers = new Set(choiceOf(value)?.numbers);
      return (address) => numbers.has(address.number);
    },
  };
}

/**
 * @param {Address} address
 * @param {Site} site
 */
function botsOf(address, site) {
  const [lines, answers] = address.bots === null ? [[], []] : site.botAnswers[address.bots];
  return { lines, answers };
}

/**
 * @param {Address} address
 * @param {Site} site
 */
function botsCell(address, site) {
  const { lines } = botsOf(address, site);
  return lines.length > 0 ? lines.map((line) => element("div", {}, line)) : [formatValue(null)];
}

/**
 * @param {Site} site
 * @param {Map<number, string>} found
 * @param {Map<number, string>} read
 * @returns {Column<Address>[]}
 */
function columns(site, found, read) {
  return [
    { name: "address", label: "Address", value: (row) => row.readableUrl, cell: addressCell, className: "main" },
    { name: "title", label: "Title", value: (row) => row.title, className: "wide" },
    {
      name: "found",
      label: FOUND_LABEL,
      value: (row) => found.get(row.number),
      cell: (row) => answerCell(found.get(row.number), "not_found"),
      className: "answer",
    },
    {
      name: "read",
      label: READ_LABEL,
      value: (row) => read.get(row.number),
      cell: (row) => answerCell(read.get(row.number), "not_read"),
      className: "answer",
    },
    {
      name: "bots",
      label: "Bots that miss it",
      value: (row) => botsOf(row, site).lines.join(),
      cell: (row) => botsCell(row, site),
      className: "wide",
    },
    { name: "depth", label: "Depth", value: (row) => row.depth, className: "number" },
    { name: "served", label: "Words served", value: (row) => row.servedWords, className: "number" },
    { name: "live", label: "Words with JavaScript", value: (row) => row.liveWords, className: "number" },
    {
      name: "edits",
      label: "Findings to fix here",
      value: (row) => row.editCount,
      cell: editsCell,
      className: "number",
    },
  ];
}

/** @param {Address} address */
function addressCell(address) {
  const status = address.status ? [element("small", {}, address.status)] : [];
  return [addressLink(address), ...status];
}

/** @param {Address} address */
function editsCell(address) {
  const text = formatValue(address.editCount);
  return [address.editCount > 0 ? pageLink(address, text) : text];
}

/**
 * The address that was typed comes before those that only contain it.
 * @param {Address[]} rows
 * @param {string} query
 * @param {Site} site
 */
function search(rows, query, site) {
  const terms = searchTerms(query, site);
  const found = rows.filter((row) => terms.every((term) => term.isInAddress(row) || term.isInText(row.title)));
  const isTyped = (/** @type {Address} */ row) => terms.some((term) => term.isAddress(row));
  return [...found.filter(isTyped), ...found.filter((row) => !isTyped(row))];
}

/**
 * The pages, and a redirect, an error or a file whose very address was typed. All addresses, if no page matches.
 * @param {Address[]} addresses
 * @param {string} query
 * @param {Site} site
 */
function withOthersThatAreSought(addresses, query, site) {
  const terms = searchTerms(query, site);
  const chosen = addresses.filter((row) => row.status === null || terms.some((term) => term.isAddress(row)));
  return search(chosen, query, site).length > 0 ? chosen : addresses;
}

/** @param {Address[]} rows */
function count(rows) {
  const areAllPages = rows.every(({ status }) => status === null);
  return areAllPages ? counted(rows.length, "page") : counted(rows.length, "address", "addresses");
}

/**
 * @param {Site} site
 * @returns {Table<Address>}
 */
function pagesTable(site) {
  const linkedFirst = new Set([...site.nearestFirst, ...site.addresses.keys()]);
  const addresses = [...linkedFirst].map((number) => site.addresses[number]);
  const pages = addresses.filter(({ status }) => status === null);
  const found = labelsOf(site, "found");
  const read = labelsOf(site, "read");
  const sections = labelsOf(site, "section");
  /** @type {Record<string, (row: Address) => string | number | null | undefined>} */
  const csvColumns = {
    url: (row) => wholeUrl(row, site),
    title: (row) => row.title,
    found_without_javascript: (row) => found.get(row.number),
    read_without_javascript: (row) => read.get(row.number),
    click_depth: (row) => row.depth,
    words_served: (row) => row.servedWords,
    words_with_javascript: (row) => row.liveWords,
    findings_to_fix_here: (row) => row.editCount,
    section: (row) => sections.get(row.number),
    note: (row) => row.status,
  };
  for (const [position, name] of site.botNames.entries()) {
    csvColumns[`bot.${name}`] = (row) => botsOf(row, site).answers[position];
  }
  return {
    columns: columns(site, found, read),
    filters: Object.entries(FILTER_LABELS).map(([name, label]) => pageFilter(site, name, label)),
    candidates({ list, q }) {
      // A list may hold addresses that are no good pages, such as those that are still queued.
      if (list) {
        return addresses;
      }
      return q ? withOthersThatAreSought(addresses, q, site) : pages;
    },
    search: (rows, query) => search(rows, query, site),
    count,
    csv: (rows) => [Object.keys(csvColumns), ...rows.map((row) => Object.values(csvColumns).map((cell) => cell(row)))],
  };
}

module.exports = { FOUND_LABEL, READ_LABEL, answerCell, labelsOf, pagesTable };
