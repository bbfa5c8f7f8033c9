// What an element holds and what it lies in, across the borders of shadow roots.

const { TEXT_NODE, matches, nodeTypeOf, selectAll, textOf } = require("natives");
const { state } = require("state");

/**
 * The element itself comes first.
 * @param {Element} element
 * @returns {Element[]}
 */
function elementsWithin(element) {
  return [element, ...selectAll(element, "*")].flatMap((each) => {
    const shadowChildren = [...(state.dom.shadowRoots.get(each)?.children ?? [])];
    return [each, ...shadowChildren.flatMap(elementsWithin)];
  });
}

/**
 * The text that stands right in the element or its shadow root. Frameworks cut it up with comments.
 * @param {Element} element
 */
function ownTextOf(element) {
  if (matches(element, "script, style")) {
    return "";
  }
  let text = "";
  for (const parent of [element, state.dom.shadowRoots.get(element)]) {
    for (let node = parent?.firstChild; node; node = node.nextSibling) {
      text += nodeTypeOf(node) === TEXT_NODE ? textOf(node) : "";
    }
  }
  return text;
}

/**
 * Element by element, so not always in the order in which it reads.
 * @param {Element} element
 */
function textWithin(element) {
  const texts = elementsWithin(element).map((each) => ownTextOf(each).trim());
  return texts.filter((text) => text !== "").join(" ");
}

/**
 * The element, and then all that it lies in.
 * @param {Element} element
 * @returns {Element[]}
 */
function withAncestors(element) {
  const parent = element.parentElement ?? /** @type {Partial<ShadowRoot> | null} */ (element.parentNode)?.host;
  return parent ? [element, ...withAncestors(parent)] : [element];
}

module.exports = { elementsWithin, ownTextOf, textWithin, withAncestors };
