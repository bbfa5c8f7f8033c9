// From version 3, MathJax leaves only a drawing in the page, and keeps the source of each formula to itself.

const { Map, getProperty } = require("natives");

/**
 * By the element that shows the formula.
 * @param {Window} win
 * @returns {Map<Element, string>}
 */
function texSources(win) {
  const sources = new Map();
  try {
    for (const formula of getProperty(win, "MathJax")?.startup?.document?.math ?? []) {
      if (formula.inputJax?.name === "TeX") {
        sources.set(formula.typesetRoot, `${formula.math}`);
      }
    }
  } catch {
    // The page has something else by that name.
  }
  return sources;
}

module.exports = { texSources };
