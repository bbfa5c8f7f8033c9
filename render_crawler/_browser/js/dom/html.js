// The page as HTML, and a count of what on it could be clicked.

const config = require("config");
const { forEachElement } = require("dom/walk");
const { closest, matches, textOf } = require("natives");
const { state } = require("state");

const CLICKABLE = "button, select, summary, [onclick], [role=button], [role=tab], [role=link], [role=menuitem]";
const NOSCRIPT_START = "<noscript";
const SCRIPT_END = /<\/script/i;

/** Both come from one walk, which is costly on a large page. */
function serializePage() {
  /** @type {ShadowRoot[]} */
  const shadowRoots = [];
  /** @type {Element[]} */
  const noscripts = [];
  /** @type {Element[]} */
  const brokenScripts = [];
  let clickables = 0;
  forEachElement((element) => {
    const shadowRoot = state.dom.shadowRoots.get(element);
    if (shadowRoot) {
      shadowRoots.push(shadowRoot);
    }
    if (element.localName === "noscript") {
      noscripts.push(element);
    } else if (element.localName === "script" && SCRIPT_END.test(textOf(element) ?? "")) {
      brokenScripts.push(element);
    }
    if (isClickable(/** @type {HTMLElement} */ (element))) {
      clickables++;
    }
  });
  return { html: brokenScripts.reduce(withEndTagEscaped, documentHtml(shadowRoots, noscripts)), clickables };
}

/**
 * JSON-LD that a script has added may quote an end tag, at which a parser would end it.
 * @param {string} html
 * @param {Element} script
 */
function withEndTagEscaped(html, script) {
  const text = textOf(script) ?? "";
  return html.replace(`>${text}</script>`, () => `>${text.replaceAll("<", "\\u003c")}</script>`);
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

/**
 * @param {ShadowRoot[]} shadowRoots
 * @param {Element[]} noscripts
 */
function documentHtml(shadowRoots, noscripts) {
  const root = document.documentElement;
  if (!root) {
    return "";
  }
  const doctype = document.doctype ? "<!DOCTYPE html>" : "";
  let html;
  if (document.contentType === "text/html") {
    html = shadowRoots.length > 0 ? outerHtmlWithShadowRoots(root, shadowRoots) : root.outerHTML;
    html = withoutNoscripts(html, noscripts);
  } else {
    html = xmlAsHtml(root);
  }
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

/**
 * They are cut from the text, because the page would notice if they left the DOM.
 * @param {string} html
 * @param {Element[]} noscripts
 */
function withoutNoscripts(html, noscripts) {
  let kept = "";
  let keptUpTo = 0;
  const unwanted = noscripts.map((noscript) => noscript.outerHTML);
  let start = unwanted.length > 0 ? html.indexOf(NOSCRIPT_START) : -1;
  while (start >= 0) {
    const found = unwanted.find((text) => html.startsWith(text, start));
    if (found) {
      kept += html.slice(keptUpTo, start);
      keptUpTo = start + found.length;
    }
    start = html.indexOf(NOSCRIPT_START, start + (found?.length ?? 1));
  }
  return kept + html.slice(keptUpTo);
}

/**
 * An XML document would be written with CDATA sections and self-closing tags, which an HTML parser misreads.
 * @param {Element} root
 */
function xmlAsHtml(root) {
  const htmlDocument = document.implementation.createHTMLDocument();
  const copy = htmlDocument.importNode(root, true);
  for (const noscript of copy.querySelectorAll("noscript")) {
    noscript.remove();
  }
  const walker = htmlDocument.createTreeWalker(copy, NodeFilter.SHOW_CDATA_SECTION);
  /** @type {CDATASection[]} */
  const sections = [];
  while (walker.nextNode()) {
    sections.push(/** @type {CDATASection} */ (walker.currentNode));
  }
  for (const section of sections) {
    section.replaceWith(section.data);
  }
  return copy.outerHTML;
}

module.exports = { CLICKABLE, serializePage };
