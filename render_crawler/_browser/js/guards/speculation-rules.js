const { isTag } = require("dom/elements");

/**
 * Speculation rules make the browser fetch pages ahead of time, where the crawl's rules do not reach.
 * @param {Iterable<Node>} nodes
 */
function removeSpeculationRules(nodes) {
  for (const node of nodes) {
    if (isTag(node, "script") && /speculationrules/i.test(node.type)) {
      node.remove();
    }
  }
}

module.exports = { removeSpeculationRules };
