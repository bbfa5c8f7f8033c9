// Copies elements into a document that loads and runs nothing, and notes on each how it shows. The page is not touched.

const { addDrawnSigns } = require("content/drawn-signs");
const { Mark, marksOf, placeInside } = require("content/marks");
const { texSources } = require("content/tex-sources");
const { copyValue } = require("content/values");
const { isFrame } = require("dom/elements");
const { documentOf } = require("dom/walk");
const {
  ELEMENT_NODE,
  Map,
  Set,
  TEXT_NODE,
  attributesOf,
  childNodesOf,
  getAttribute,
  nodeTypeOf,
  selectAll,
  textOf,
  unbound,
  unboundGetter,
} = require("natives");
const { state } = require("state");
const { resolveUrl } = require("urls");

/** @import { Place } from "content/marks" */
/** @import { RestoredLists } from "content/lost-rows" */

const importNode = unbound(Document.prototype.importNode);
const append = unbound(Element.prototype.append);
const setAttribute = unbound(Element.prototype.setAttribute);
// In a form, a field's name hides the property of that name.
const tagOf = unboundGetter(Element.prototype, "localName");

// _extract/content/marks.py has the same names.
const MARKS = "data-render-crawl";
const TEX_SOURCE = "data-render-crawl-tex";
const FRAME_CONTENT_TAG = "frame-content";

/** Nothing inside these needs a mark. */
const COPIED_WHOLE = new Set(["head", "script", "style", "template", "svg", "math", "select", "textarea"]);
const ADDRESS_ATTRIBUTES = ["href", "src", "data-src"];
/** A parser ends a paragraph where one of these begins. */
const ENDS_A_PARAGRAPH = "div, p, ul, ol, table, section, h1, h2, h3, h4, h5, h6";
const { CDATA_SECTION_NODE } = Node;
const inert = document.implementation.createHTMLDocument();

/**
 * @typedef {object} Extras What is added to the copy.
 * @property {RestoredLists} lists
 * @property {Map<Element, string>} formulas
 */

/** @param {RestoredLists} lists */
function copyOfPage(lists) {
  const root = document.documentElement;
  const copy = copyOf(root, placeInside(null), { lists, formulas: texSources(window) });
  const html = tagOf(root) === "html" ? copy : inert.createElement("html");
  if (html !== copy) {
    append(html, copy);
  }
  // This tells Python that an element without marks has none.
  setAttribute(html, MARKS, "");
  return html;
}

/** @param {Element} row */
function copyOfRow(row) {
  return copyOf(row, placeInside(row.parentElement), { lists: new Map(), formulas: new Map() });
}

/**
 * @param {Element} element
 * @param {Place} place
 * @param {Extras} extras
 * @returns {Element}
 */
function copyOf(element, place, extras) {
  const tag = tagOf(element);
  const { marks, inside } = marksOf(element, tag, place);
  const isWhole = COPIED_WHOLE.has(tag) && element.ownerDocument.contentType === "text/html";
  const newTag = tagForCopy(element, tag, marks);
  const copy = newTag === tag ? importNode(inert, element, isWhole) : renamedCopy(element, newTag);
  if (marks.length > 0 || getAttribute(element, MARKS) !== null) {
    setAttribute(copy, MARKS, marks.join(" "));
  }
  const tex = extras.formulas.get(element);
  if (tex) {
    setAttribute(copy, TEX_SOURCE, tex);
  }
  if (!isWhole) {
    appendShadowRoot(copy, element, inside, extras);
    appendCopies(copy, element, inside, extras);
    addDrawnSigns(element, copy);
  }
  copyValue(element, copy, tag);
  return copy;
}

/**
 * Some elements would not come through a parser with all that they hold.
 * @param {Element} element
 * @param {string} tag
 * @param {string[]} marks
 */
function tagForCopy(element, tag, marks) {
  if (tag === "frameset") {
    return element === document.body ? "body" : "div";
  }
  if (tag === "frame") {
    return "iframe";
  }
  const wouldSpill = tag === "p" && marks.includes(Mark.HIDDEN) && selectAll(element, ENDS_A_PARAGRAPH).length > 0;
  // Or else a frame's main element would be taken for the page's.
  const isMainOfFrame = tag === "main" && element.ownerDocument !== document;
  return wouldSpill || isMainOfFrame ? "div" : tag;
}

/**
 * @param {Element} element
 * @param {string} tag
 */
function renamedCopy(element, tag) {
  const copy = inert.createElement(tag);
  for (const attribute of attributesOf(element)) {
    copy.setAttributeNode(importNode(inert, attribute));
  }
  return copy;
}

/**
 * @param {Element} copy
 * @param {Element} host
 * @param {Place} place
 * @param {Extras} extras
 */
function appendShadowRoot(copy, host, place, extras) {
  const shadowRoot = state.dom.shadowRoots.get(host);
  if (shadowRoot) {
    const holder = inert.createElement("div");
    appendCopies(holder, shadowRoot, place, extras);
    const template = inert.createElement("template");
    setAttribute(template, "shadowrootmode", "open");
    template.content.append(...holder.childNodes);
    append(copy, template);
  }
}

/**
 * @param {Element} copy
 * @param {Element | ShadowRoot} parent
 * @param {Place} place
 * @param {Extras} extras
 */
function appendCopies(copy, parent, place, extras) {
  for (const node of extras.lists.get(parent) ?? childNodesOf(parent)) {
    const type = nodeTypeOf(node);
    const element = /** @type {Element} */ (node);
    if (type === TEXT_NODE || type === CDATA_SECTION_NODE) {
      append(copy, textOf(node) ?? "");
    } else if (type === ELEMENT_NODE && element.ownerDocument === inert) {
      append(copy, element);
    } else if (type === ELEMENT_NODE && tagOf(element) !== "noscript") {
      append(copy, copyOf(element, place, extras));
      if (isFrame(element)) {
        appendFrameContent(copy, element, extras);
      }
    }
  }
}

/**
 * @param {Element} copy
 * @param {HTMLIFrameElement} frame
 * @param {Extras} extras
 */
function appendFrameContent(copy, frame, extras) {
  const inner = documentOf(frame);
  if (!inner?.body || (!textOf(inner.body)?.trim() && selectAll(inner, "img, iframe, frame").length === 0)) {
    return;
  }
  const content = inert.createElement(FRAME_CONTENT_TAG);
  const formulas = inner.defaultView ? texSources(inner.defaultView) : extras.formulas;
  appendCopies(content, inner.body, placeInside(inner.body), { ...extras, formulas });

  // A document that was parsed from `srcdoc` has no address of its own.
  makeAddressesAbsolute(content, inner.defaultView ? inner.baseURI : frame.baseURI);
  for (const main of selectAll(content, "[role=main]")) {
    main.removeAttribute("role");
  }
  const isTiny = frame.checkVisibility() && (frame.clientWidth <= 1 || frame.clientHeight <= 1);
  const copyOfFrame = /** @type {Element} */ (copy.lastChild);
  const marksOfFrame = getAttribute(copyOfFrame, MARKS) ?? "";
  setAttribute(content, MARKS, isTiny ? Mark.ASIDE : marksOfFrame);
  append(copy, content);
}

/**
 * @param {Element} root
 * @param {string} base
 */
function makeAddressesAbsolute(root, base) {
  for (const name of ADDRESS_ATTRIBUTES) {
    for (const element of selectAll(root, `[${name}]:not(script, embed)`)) {
      const url = resolveUrl(getAttribute(element, name) ?? "", base);
      if (url) {
        setAttribute(element, name, url.href);
      }
    }
  }
}

module.exports = { copyOfPage, copyOfRow };
