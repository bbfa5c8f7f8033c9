// Makes elements. Text from the site only ever becomes text nodes.

/** @typedef {Node | string} Child */

// Control characters, line separators and direction overrides, which would change how the text around them shows.
const UNSAFE_CHARACTER = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/**
 * As `one_line` in escaping.py.
 * @param {string} text
 */
function oneLine(text) {
  return text.replace(UNSAFE_CHARACTER, (character) => (/\s/.test(character) ? " " : "\ufffd"));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 */
function element(tag, properties, ...children) {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children.map((child) => (typeof child === "string" ? oneLine(child) : child)));
  return created;
}

/**
 * An element that the report is sure to have.
 * @param {ParentNode} root
 * @param {string} selector
 */
function find(root, selector) {
  return /** @type {HTMLElement} */ (root.querySelector(selector));
}

module.exports = { element, find, oneLine };
