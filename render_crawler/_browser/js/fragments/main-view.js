// Sums up what the page shows as its main content, so that two views can be compared.

const { MAIN } = require("dom/content");
const { closest, getAttribute, matches, realGetComputedStyle, selectAll } = require("natives");
const { state } = require("state");
const { checksumOf } = require("text");

// A tab's panel is content even while it is hidden, as it is in Markdown.
const NOT_CONTENT = `script, style, template, noscript, nav, aside, footer, dialog, [popover], [aria-modal], .modal,
  [role=navigation], [role=banner], [role=contentinfo], [role=dialog], [role=alertdialog], [role=tooltip],
  :is([hidden], [style*='display: none'], [style*='display:none']):not([role=tabpanel])`;
/** With less than this around it, a fragment that is shown is itself the content. */
const MIN_LENGTH_AROUND_AN_ECHO = 80;

/** @typedef {{ inFlow: string[], fixed: string[] }} Parts Pieces of content, by whether they lie over the page. */

/**
 * The same for views with the same text, links, images and frames.
 * @param {boolean} withFixedParts
 */
function mainViewHash(withFixedParts) {
  return hashOf(mainContent(withFixedParts));
}

/**
 * The hashes that the view would have if it showed each of the words where it shows the page's own fragment.
 * @param {boolean} withFixedParts
 * @param {string[]} words
 */
function echoHashes(withFixedParts, words) {
  const pieces = mainContent(withFixedParts).split(location.hash.slice(1));
  const isEcho = pieces.length > 1 && pieces.join("").length >= MIN_LENGTH_AROUND_AN_ECHO;
  return isEcho ? words.map((word) => hashOf(pieces.join(word.replace(/\s+/g, "")))) : [];
}

/** @param {boolean} withFixedParts */
function mainContent(withFixedParts) {
  const { inFlow, fixed } = partsOfMainContent();
  return (withFixedParts ? [...inFlow, ...fixed] : inFlow).join("").replace(/\s+/g, "");
}

/** @param {string} content */
function hashOf(content) {
  return `${content.length} ${checksumOf(content)}`;
}

/** What is fixed to the screen is a dialog or a banner, unless the whole app is laid out so. */
function isLaidOutFixed() {
  const { inFlow, fixed } = partsOfMainContent();
  return fixed.join("").trim().length > inFlow.join("").trim().length;
}

function partsOfMainContent() {
  /** @type {Parts} */
  const parts = { inFlow: [], fixed: [] };
  const mains = [...selectAll(document, MAIN)].filter((main) => main.textContent?.trim());
  for (const root of mains.length > 0 ? mains : selectAll(document, "body")) {
    addChildren(root, parts, parts.inFlow);
  }
  return parts;
}

/**
 * @param {Node} parent
 * @param {Parts} parts
 * @param {string[]} list That of the two to which the parent belongs.
 */
function addChildren(parent, parts, list) {
  for (const node of parent.childNodes) {
    if (node.nodeName === "#text") {
      list.push(node.nodeValue ?? "");
    } else if ("localName" in node) {
      addElement(/** @type {Element} */ (node), parts, list);
    }
  }
}

/**
 * @param {Element} element
 * @param {Parts} parts
 * @param {string[]} parentList
 */
function addElement(element, parts, parentList) {
  if (matches(element, NOT_CONTENT) || (matches(element, "header") && !closest(element, `${MAIN}, article`))) {
    return;
  }
  const list = realGetComputedStyle(element).position === "fixed" ? parts.fixed : parentList;
  list.push(getAttribute(element, "href") ?? getAttribute(element, "src") ?? "");
  const shadowRoot = state.dom.shadowRoots.get(element);
  if (shadowRoot) {
    addChildren(shadowRoot, parts, list);
  }
  addChildren(element, parts, list);
}

module.exports = { echoHashes, isLaidOutFixed, mainViewHash };
