// The page as HTML, and a count of what on it could be clicked.

const config = require("config");
const { forEachElement } = require("dom/walk");
const { closest, matches } = require("natives");
const { state } = require("state");

const CLICKABLE = "button, select, summary, [onclick], [role=button], [role=tab], [role=link], [role=menuitem]";

/** Both come from one walk, which is costly on a large page. */
function serializePage() {
  /** @type {ShadowRoot[]} */
  const shadowRoots = [];
  let clickables = 0;
  forEachElement((element) => {
    const shadowRoot = state.dom.shadowRoots.get(element);
    if (shadowRoot) {
      shadowRoots.push(shadowRoot);
    }
    if (isClickable(/** @type {HTMLElement} */ (element))) {
      clickables++;
    }
  });
  return { html: documentHtml(shadowRoots), clickables };
}

/**
 * Links, forms and their contents do not count.
 * @param {HTMLElement} element
 */
function isClickable(element) {
  if (!element.onclick && !matches(element, CLICKABLE)) {
    return false;
  }
  return !state.listeners.frameworkRoots.has(element) && !closest(element, "a[href], form");
}

/** @param {ShadowRoot[]} shadowRoots */
function documentHtml(shadowRoots) {
  const root = document.documentElement;
  if (!root) {
    return "";
  }
  const doctype = document.doctype ? "<!DOCTYPE html>" : "";
  const html = shadowRoots.length > 0 ? outerHtmlWithShadowRoots(root, shadowRoots) : root.outerHTML;
  return doctype + html.slice(0, config.maxHtmlLength).toWellFormed();
}

/**
 * Only getHTML() takes in shadow roots, and it leaves out the element's own tags.
 * @param {HTMLElement} root
 * @param {ShadowRoot[]} shadowRoots
 */
function outerHtmlWithShadowRoots(root, shadowRoots) {
  const emptyCopy = /** @type {HTMLElement} */ (root.cloneNode());
  const startTag = emptyCopy.outerHTML.replace(/<\/html>$/, "");
  return `${startTag}${root.getHTML({ shadowRoots })}</html>`;
}

module.exports = { CLICKABLE, serializePage };
