// Writes the page as HTML that shows the same without any script. The page itself is not changed.
//
// No text of the page can become markup on the way: it is escaped, and so is the end tag in a style sheet or JSON-LD.

const config = require("config");
const { isTag } = require("dom/elements");
const { textWithin } = require("dom/shadow-trees");
const {
  ELEMENT_NODE,
  Map,
  Set,
  TEXT_NODE,
  childNodesOf,
  getAttribute,
  matches,
  nodeTypeOf,
  textOf,
} = require("natives");
const { animatedStyles } = require("prerendering/animated-styles");
const { attributesInCopy } = require("prerendering/attributes");
const { blobsNamedIn } = require("prerendering/blobs");
const { consentElements } = require("prerendering/consent");
const { isParagraphWithBlocks, keptInsideParent, styleOfParagraph } = require("prerendering/nesting");
const { cssWithPaths } = require("prerendering/own-addresses");
const { cameUpWithScrolling } = require("prerendering/scrolling-traces");
const rules = require("prerendering/style-rules");
const { state } = require("state");

const { COMMENT_NODE } = Node;

const VOID_TAGS = new Set("area base br col embed hr img input link meta source track wbr".split(" "));
/** A parser takes what these hold for text. */
const LEFT_OUT_TAGS = new Set(["noscript", "noembed", "noframes", "plaintext", "xmp"]);
/** Any other element would end the head, for a parser. */
const HEAD_TAGS = new Set(["base", "link", "meta", "script", "style", "template", "title"]);
const JSON_LD = '[type="application/ld+json" i]';
const STYLE_SHEETS = "style, link[rel~=stylesheet i]";
const HTML_NAMESPACE = "http://www.w3.org/1999/xhtml";
/** In a file of its own, such an address would mean something else. */
const RELATIVE_ADDRESS = /url\(\s*(?!["']?(\/|[a-z]+:))/i;
const ESCAPES = /** @type {Record<string, string>} */ ({ "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" });

async function copyPage() {
  const writer = new PageWriter();
  const html = writer.elementHtml(document.documentElement).toWellFormed();
  if (html.length > config.maxHtmlLength) {
    return null;
  }
  const { sharedSheets, leftOutText } = writer;
  return { html, sharedSheets, leftOutText, blobs: await blobsNamedIn([html, ...sharedSheets].join()) };
}

class PageWriter {
  /** @type {string[]} The adopted style sheets that have been written, and that other shadow roots have too. */
  sharedSheets = [];
  /** @type {Set<string>} */
  #writtenSheets = new Set();
  /** @type {Map<CSSStyleSheet, string>} A hundred shadow roots may have adopted each. */
  #cssBySheet = new Map();
  #consentElements = consentElements();
  leftOutText = [...this.#consentElements].map(textWithin).join(" ").toWellFormed();
  #animatedStyles = animatedStyles();
  /** Adopted rules win over all others of the document. Otherwise they belong in the head. */
  #holderOfAdoptedRules = document.body?.querySelector(STYLE_SHEETS) ? document.body : document.head;

  /**
   * @param {Element} element
   * @returns {string}
   */
  elementHtml(element) {
    const tag = isParagraphWithBlocks(element) ? "div" : element.localName;
    if (this.#isLeftOut(element)) {
      return "";
    }
    if (tag === "script") {
      return this.#scriptHtml(element);
    }
    const startTag = this.#startTag(element, tag);
    if (isTag(element, "link")) {
      return startTag + styleTag(rules.cssAddedToLink(element));
    }
    if (VOID_TAGS.has(tag) && element.namespaceURI === HTML_NAMESPACE) {
      return startTag;
    }
    const html = `${startTag}${this.#shadowRootHtml(element)}${this.#contentHtml(element)}</${tag}>`;
    return keptInsideParent(element, html);
  }

  /** @param {Element} element */
  #isLeftOut(element) {
    if (element.parentNode === document.head && !HEAD_TAGS.has(element.localName)) {
      return true;
    }
    return LEFT_OUT_TAGS.has(element.localName) || this.#consentElements.has(element) || cameUpWithScrolling(element);
  }

  /** @param {Element} element */
  #startTag(element, tagName = element.localName) {
    let tag = `<${tagName}`;
    const pageHasBanner = this.#consentElements.size > 0;
    const addedStyle = tagName === element.localName ? this.#animatedStyles.get(element) : styleOfParagraph(element);
    for (const [name, value] of attributesInCopy(element, pageHasBanner, addedStyle)) {
      tag += value === null ? "" : ` ${name}="${escaped(value)}"`;
    }
    return `${tag}>`;
  }

  /**
   * Any script but JSON-LD is written as an empty one that says which it was. Python puts the build's own in place.
   * @param {Element} script
   */
  #scriptHtml(script) {
    const text = textOf(script) ?? "";
    if (matches(script, JSON_LD)) {
      return `${this.#startTag(script)}${text.replaceAll("<", "\\u003c")}</script>`;
    }
    const isInDocument = script.getRootNode() === document;
    return isInDocument ? `<script data-script="${escaped(getAttribute(script, "src") || text)}"></script>` : "";
  }

  /** @param {Element} element */
  #contentHtml(element) {
    if (isTag(element, "style")) {
      const css = rules.cssOfStyleElement(element);
      return element.namespaceURI === HTML_NAMESPACE ? escapedCss(css) : escapedCssInSvg(css);
    }
    if (isTag(element, "textarea")) {
      return keepingFirstLine(escaped(element.value));
    }
    if (isTag(element, "pre")) {
      return keepingFirstLine(this.#childrenHtml(element));
    }
    if (isTag(element, "iframe")) {
      return "";
    }
    if (element instanceof HTMLTemplateElement) {
      return this.#childrenHtml(element.content);
    }
    return this.#childrenHtml(element) + (element === this.#holderOfAdoptedRules ? this.#documentStylesHtml() : "");
  }

  /** @param {Node} parent */
  #childrenHtml(parent) {
    let html = "";
    for (const node of childNodesOf(parent)) {
      const type = nodeTypeOf(node);
      if (type === ELEMENT_NODE) {
        html += this.elementHtml(/** @type {Element} */ (node));
      } else if (type === TEXT_NODE && (parent !== document.head || textOf(node)?.trim() === "")) {
        html += escaped(textOf(node) ?? "");
      } else if (type === COMMENT_NODE) {
        html += commentHtml(textOf(node) ?? "");
      }
    }
    return html;
  }

  #documentStylesHtml() {
    const adopted = this.#adoptedSheetsHtml(document);
    return adopted.join("") + styleTag(rules.cssForUndefinedElements());
  }

  /** @param {Element} host */
  #shadowRootHtml(host) {
    const root = state.dom.shadowRoots.get(host);
    if (!root) {
      return "";
    }
    const focus = root.delegatesFocus ? " shadowrootdelegatesfocus" : "";
    const adopted = this.#adoptedSheetsHtml(root);
    const children = this.#childrenHtml(root);
    // Adopted rules win over a root's own. Otherwise they come first, so that nothing is shown without them.
    const parts = root.styleSheets.length > 0 ? [children, ...adopted] : [...adopted, children];
    return `<template shadowrootmode="${root.mode}"${focus}>${parts.join("")}</template>`;
  }

  /** @param {Document | ShadowRoot} root */
  #adoptedSheetsHtml(root) {
    return rules.adoptedSheets(root).map((sheet) => {
      const css = this.#cssBySheet.get(sheet) ?? rules.cssOfConstructedSheet(sheet);
      this.#cssBySheet.set(sheet, css);
      return css && this.#adoptedSheetHtml(css);
    });
  }

  /**
   * A page may have a hundred buttons of one kind. The first holds the rules, and the others link to a file of them.
   * @param {string} css
   */
  #adoptedSheetHtml(css) {
    if (!this.#writtenSheets.has(css) || RELATIVE_ADDRESS.test(css)) {
      this.#writtenSheets.add(css);
      return styleTag(css);
    }
    const wellFormed = cssWithPaths(css).toWellFormed();
    if (!this.sharedSheets.includes(wellFormed)) {
      this.sharedSheets.push(wellFormed);
    }
    return `<link data-shared-sheet="${this.sharedSheets.indexOf(wellFormed)}">`;
  }
}

/** @param {string} text */
function escaped(text) {
  return text.replace(/[&<>"]/g, (character) => ESCAPES[character]);
}

/**
 * A parser drops a line break that such an element begins with, and the copy is parsed twice: by us and by a browser.
 * @param {string} html
 */
function keepingFirstLine(html) {
  return html.startsWith("\n") ? `\n\n${html}` : html;
}

/** @param {string} css */
function styleTag(css) {
  return css ? `<style>${escapedCss(css)}</style>` : "";
}

/** @param {string} css */
function escapedCss(css) {
  return cssWithPaths(css).replace(/<(?=\/style)/gi, "\\3c ");
}

/**
 * There a parser looks for tags and entities.
 * @param {string} css
 */
function escapedCssInSvg(css) {
  return escaped(css.replaceAll("<", "\\3c "));
}

/**
 * It must neither end early, nor pass for one of the marks that restore-shell.js acts on.
 * @param {string} text
 */
function commentHtml(text) {
  return />|prerendered/.test(text) ? "" : `<!--${text}-->`;
}

module.exports = { copyPage };
