// Sorts rows by a column.

/** @import { Value } from "./wording" */

const collator = new Intl.Collator("en", { numeric: true });

/**
 * A row without a value comes last in both directions. Equal rows keep their order.
 * @template Row
 * @param {Row[]} rows
 * @param {(row: Row) => Value} valueOf
 * @param {boolean} descending
 */
function sorted(rows, valueOf, descending) {
  const direction = descending ? -1 : 1;
  const entries = rows.map((row) => ({ row, value: valueOf(row) ?? "" }));
  const present = entries.filter(({ value }) => value !== "");
  const missing = entries.filter(({ value }) => value === "");
  present.sort((first, second) => direction * compareValues(first.value, second.value));
  return [...present, ...missing].map(({ row }) => row);
}

/**
 * @param {string | number} first
 * @param {string | number} second
 */
function compareValues(first, second) {
  return typeof first === "number" ? first - Number(second) : collator.compare(first, String(second));
}

module.exports = { sorted };
