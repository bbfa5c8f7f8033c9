// Downloads rows as CSV, written as `render-crawl export` writes it.

/** @import { Value } from "./wording" */

const { element, oneLine } = require("./dom");

// Without it, Excel does not read the file as UTF-8.
const BYTE_ORDER_MARK = "\ufeff";
// The signs that start a formula, also in their full-width forms.
const FORMULA_START = /^\s*[=+\-@＝＋－＠]/;
// A browser may begin to read the file only after the click has been handled.
const DOWNLOAD_TIME_MS = 60_000;

/**
 * A spreadsheet would run a cell that looks like a formula, unless an apostrophe leads it.
 * @param {Value} value
 */
function csvCell(value) {
  if (typeof value !== "string") {
    return String(value ?? "");
  }
  const text = (FORMULA_START.test(value) ? "'" : "") + oneLine(value);
  return /[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * @param {string} fileName
 * @param {Value[][]} rows The headings first.
 */
function downloadCsv(fileName, rows) {
  const lines = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob([BYTE_ORDER_MARK, lines.join("")], { type: "text/csv" }));
  element("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIME_MS);
}

module.exports = { downloadCsv };
