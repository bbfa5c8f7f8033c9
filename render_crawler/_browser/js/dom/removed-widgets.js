// Tells which of the parts that scripts have removed were hidden or laid over the page. They have no style any more, so
// the rules of the style sheets must say.

const { ELEMENT_NODE, matches, nodeTypeOf, selectAll, textOf } = require("natives");
const { state } = require("state");

const MAX_REMOVED_PARTS = 50;
/** With less text, a part makes no difference to any finding. */
const MIN_TEXT_LENGTH = 100;

/** @param {NodeList} nodes */
function noteRemoved(nodes) {
  const { removedParts } = state.view;
  for (const node of nodes) {
    const hasRoom = removedParts.size < MAX_REMOVED_PARTS;
    if (hasRoom && nodeTypeOf(node) === ELEMENT_NODE && (textOf(node)?.length ?? 0) >= MIN_TEXT_LENGTH) {
      removedParts.add(/** @type {Element} */ (node));
    }
  }
}

function removedWidgets() {
  const parts = [...state.view.removedParts].filter((part) => !part.isConnected);
  const selector = parts.length > 0 ? hidingSelectors().join(", ") : "";
  if (!selector) {
    return [];
  }
  const widgets = parts.flatMap((part) => (matches(part, selector) ? [part] : [...selectAll(part, selector)]));
  return widgets.filter((widget) => selectAll(widget, "main, h1").length === 0);
}

function hidingSelectors() {
  return [...document.styleSheets]
    .filter((sheet) => !sheet.disabled && matchMedia(sheet.media.mediaText).matches)
    .flatMap(styleRulesOf)
    .filter(({ style }) => style.display === "none" || style.position === "fixed")
    .map((rule) => rule.selectorText)
    .filter(isUsable);
}

/** @param {CSSStyleSheet} sheet */
function styleRulesOf(sheet) {
  try {
    return [...sheet.cssRules].filter((rule) => rule instanceof CSSStyleRule);
  } catch {
    // It is of another origin.
    return [];
  }
}

/**
 * One selector that `matches` refuses would spoil the list, as one with a namespace does.
 * @param {string} selector
 */
function isUsable(selector) {
  try {
    matches(document.documentElement, selector);
    return true;
  } catch {
    return false;
  }
}

module.exports = { noteRemoved, removedWidgets };
