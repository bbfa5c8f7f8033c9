// An element's text as it reads: words run on across inline tags, and end where a block does.

const { ELEMENT_NODE, Set, TEXT_NODE, childNodesOf, nodeTypeOf, textOf } = require("natives");

// These two are the same in _extract/running_text.py.
const BLOCK_TAGS = new Set(
  `address article aside blockquote body br caption center dd details dialog div dl dt fieldset figcaption figure
  footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol option p pre section summary table
  tbody td tfoot th thead tr ul`.split(/\s+/),
);
const NOT_TEXT_TAGS = new Set(["script", "style", "template", "iframe", "noscript"]);

/**
 * The element may hold the whole page, so this stops once it has `enoughLength` characters.
 * @param {Node} parent
 * @param {number} enoughLength
 */
function runningText(parent, enoughLength) {
  let text = "";
  for (const node of childNodesOf(parent)) {
    const lengthLeft = enoughLength - text.trim().length;
    if (lengthLeft <= 0) {
      break;
    }
    const tag = /** @type {Element} */ (node).localName;
    if (nodeTypeOf(node) === TEXT_NODE) {
      text += textOf(node);
    } else if (nodeTypeOf(node) === ELEMENT_NODE && !NOT_TEXT_TAGS.has(tag)) {
      const gap = BLOCK_TAGS.has(tag) ? " " : "";
      text += gap + runningText(node, lengthLeft) + gap;
    }
    text = text.replace(/\s+/g, " ");
  }
  return text;
}

module.exports = { runningText };
