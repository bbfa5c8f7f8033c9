// Goes through all of a page: the document, its shadow roots, its frames and what it embeds.

const config = require("config");
const { addShadowRoot, observeChanges } = require("dom/changes");
const { isEmbedding, isFrame, isTag } = require("dom/elements");
const { DOMParser, matches, selectAll } = require("natives");
const { noteFrame } = require("stand-ins/frames");
const { state } = require("state");

/**
 * Calls `visit` for every element, in document order. The roots that it comes across are observed from then on.
 * @param {(element: Element) => void} visit
 * @param {Document | ShadowRoot} root
 */
function forEachElement(visit, root = document) {
  const elements = selectAll(root, "*");
  // Indexing a NodeList is faster than iterating over it.
  for (let index = 0; index < elements.length; index++) {
    const element = elements[index];
    visit(element);
    const innerRoot = rootInside(element);
    if (innerRoot) {
      forEachElement(visit, innerRoot);
    }
  }
}

/** @param {Element} element */
function rootInside(element) {
  if (!isFrame(element) && !isEmbedding(element)) {
    return shadowRootOf(element);
  }
  if (!config.plain) {
    noteFrame(element);
  }
  return isFrame(element) ? documentOf(element) : embeddedDocumentOf(element);
}

/** @param {HTMLEmbedElement | HTMLObjectElement} element */
function embeddedDocumentOf(element) {
  const inner = isTag(element, "object") ? element.contentDocument : windowInside(element)?.document;
  if (inner) {
    observeChanges(inner);
  }
  return inner ?? null;
}

/**
 * An <embed> does not tell its window, but that window knows its element.
 * @param {Element} embed
 */
function windowInside(embed) {
  const outer = embed.ownerDocument.defaultView;
  for (let index = 0; outer && index in outer; index++) {
    if (frameElementOf(outer[index]) === embed) {
      return outer[index];
    }
  }
  return null;
}

/** @param {Window} win */
function frameElementOf(win) {
  try {
    return win.frameElement;
  } catch {
    // It is of another origin.
    return null;
  }
}

/** @param {Element} element */
function shadowRootOf(element) {
  const knownRoot = state.dom.shadowRoots.get(element);
  if (knownRoot) {
    return knownRoot;
  }
  // One that is declared in the HTML is made without a call of attachShadow.
  const declaredRoot = element.shadowRoot;
  if (declaredRoot) {
    addShadowRoot(element, declaredRoot);
  }
  return declaredRoot;
}

/** @param {HTMLIFrameElement} frame */
function documentOf(frame) {
  if (frame.contentDocument) {
    observeChanges(frame.contentDocument);
    return frame.contentDocument;
  }
  try {
    // A sandboxed frame is closed to us, but its source is not.
    return frame.srcdoc ? new DOMParser().parseFromString(frame.srcdoc, "text/html") : null;
  } catch {
    // The page requires Trusted Types.
    return null;
  }
}

/**
 * True if the selector matches anywhere that a link could be.
 * @param {string} selector
 */
function hasElement(selector) {
  let found = false;
  forEachElement((element) => {
    found ||= matches(element, selector);
  });
  return found;
}

module.exports = { documentOf, forEachElement, hasElement };
