// A table's search box and drop-downs, and the list of those that are in use. The address holds their values.

/** @import { Filter } from "./table-view" */

const { element, find } = require("./dom");
const { changeParameters, currentRoute, hrefOf } = require("./routes");

// Browsers limit how often the address may be changed, and a large table takes a moment to search.
const TYPING_PAUSE_MS = 120;

/** @template Row */
class FilterControls {
  /**
   * @param {HTMLElement} root
   * @param {Filter<Row>[]} filters
   */
  constructor(root, filters) {
    this.root = root;
    this.place = root.dataset.place ?? "";
    this.filters = filters;
    this.searchBox = /** @type {HTMLInputElement} */ (find(root, "input"));
    this.typingTimer = 0;
    this.searchBox.addEventListener("input", () => {
      clearTimeout(this.typingTimer);
      this.typingTimer = setTimeout(() => this.search(), TYPING_PAUSE_MS);
    });
    find(root, ".controls").append(...filters.filter(({ choices }) => choices.length > 0).map(dropDown));
  }

  search() {
    this.typingTimer = 0;
    const { place, parameters } = currentRoute();
    if (place === this.place) {
      // Back undoes a whole search, and not a letter of it.
      changeParameters({ q: this.searchBox.value, rows: "" }, { replace: Boolean(parameters.q) });
    }
  }

  /** @param {Record<string, string>} parameters */
  show(parameters) {
    if (!this.typingTimer) {
      this.searchBox.value = parameters.q ?? "";
    }
    for (const select of this.root.querySelectorAll("select")) {
      select.value = parameters[select.name] ?? "";
    }
    const used = this.filters.filter(({ name }) => parameters[name]);
    const items = used.map(({ name, label, describe }) => {
      const choice = describe(parameters[name]) ?? `${parameters[name]} (not in this report)`;
      return this.activeFilter(name, label ? `${label}: ${choice}` : choice, parameters);
    });
    if (parameters.q) {
      items.push(this.activeFilter("q", `Search: ${parameters.q}`, parameters));
    }
    find(this.root, ".active-filters").replaceChildren(...items);
  }

  /**
   * @param {string} name
   * @param {string} text
   * @param {Record<string, string>} parameters
   */
  activeFilter(name, text, parameters) {
    const href = hrefOf({ place: this.place, parameters: { ...parameters, [name]: "", rows: "", page: "" } });
    const remover = element("a", { href, ariaLabel: `Remove the filter ${text}` }, "×");
    return element("li", {}, element("span", {}, text), remover);
  }
}

/**
 * @template Row
 * @param {Filter<Row>} filter
 */
function dropDown({ name, label, noChoice = "All", choices }) {
  const options = [{ value: "", label: noChoice }, ...choices].map((choice) => {
    return element("option", { value: choice.value }, choice.label);
  });
  const select = document.createElement("select");
  select.name = name;
  // Or its name would include the text of its options.
  select.ariaLabel = label;
  select.append(...options);
  select.addEventListener("change", () => changeParameters({ [name]: select.value, rows: "" }));
  return element("label", {}, label, select);
}

module.exports = { FilterControls };
