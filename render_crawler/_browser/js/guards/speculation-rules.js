const { isTag } = require("dom/elements");

/**
 * Speculation rules make the browser fetch pages ahead of time, where the crawl's rules do not reach.
 * @param {MutationRecord[]} records
 */
function removeSpeculationRules(records) {
  for (const { addedNodes } of records) {
    for (const node of addedNodes) {
      if (isTag(node, "script") && /speculationrules/i.test(node.type)) {
        node.remove();
      }
    }
  }
}

module.exports = { removeSpeculationRules };
