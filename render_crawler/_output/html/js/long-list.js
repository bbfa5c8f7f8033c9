// A list that begins short, and can be extended to its end.

/** @import { Child } from "./dom" */

const { element } = require("./dom");
const { keepFocus } = require("./show-more");
const { formatValue } = require("./wording");

const ITEMS_AT_FIRST = 20;
const ITEMS_AT_A_TIME = 1000;

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item, position: number) => Child[]} describe
 * @param {"ul" | "ol"} tag
 */
function longList(items, describe, tag = "ul") {
  const list = element(tag, {});
  const button = element("button", { type: "button", className: "more" });

  /** @param {number} count */
  function extend(count) {
    const start = list.children.length;
    for (const [offset, item] of items.slice(start, start + count).entries()) {
      list.append(element("li", {}, ...describe(item, start + offset)));
    }
    const left = items.length - list.children.length;
    button.textContent = `Show more (${formatValue(left)} left)`;
    button.hidden = left === 0;
  }

  button.addEventListener("click", () => {
    const earlierLength = list.children.length;
    extend(ITEMS_AT_A_TIME);
    keepFocus(button, list, earlierLength);
  });
  extend(ITEMS_AT_FIRST);
  return element("div", {}, list, button);
}

module.exports = { longList };
