// Collects a page's links.

const config = require("config");
const { isFrame } = require("dom/elements");
const { forEachElement } = require("dom/walk");
const { Map, getAttribute, selectAll, textOf } = require("natives");
const { Phase, state } = require("state");
const { shortLine } = require("text");
const { isHttpUrl, resolveUrl, withoutAnchor } = require("urls");

const MAX_LABEL_LENGTH = 200;
// An href that is only a fragment, and not a route such as "#/shop" or "#!shop".
const ANCHOR_ONLY = /^\s*#(?![/!])/;

/** How a link was found, in the words of the crawl's log. */
const Via = /** @type {const} */ ({
  ANCHOR: "anchor",
  FRAME: "frame",
  SCROLL: "scroll",
  CLICK: "click",
});

/**
 * @typedef {{ url: string, text: string, via: (typeof Via)[keyof typeof Via], rel: string | null }} Link
 * @typedef {Map<string, Link>} Links By URL.
 */

/** @param {Element | null} element Null for a navigation by script. */
function viaOf(element) {
  switch (state.view.phase) {
    case Phase.LOADING:
      return element && isFrame(element) ? Via.FRAME : Via.ANCHOR;
    case Phase.CLICKING:
      return Via.CLICK;
    default:
      return Via.SCROLL;
  }
}

/**
 * The words that a person would know an element by.
 * @param {Element} element
 */
function labelOf(element) {
  // What is written inside an <iframe> is never shown.
  const text = element.localName === "iframe" ? "" : shortLine(textOf(element), MAX_LABEL_LENGTH);
  if (text) {
    return text;
  }
  const description = getAttribute(element, "aria-label") || altTextOf(element) || getAttribute(element, "title");
  return shortLine(description ?? "", MAX_LABEL_LENGTH);
}

/** @param {Element} element */
function altTextOf(element) {
  const [image] = selectAll(element, "img[alt]");
  return getAttribute(image ?? element, "alt");
}

/**
 * @param {Element} element
 * @returns {string | null} The URL that the element links to. A jump within the page is no link.
 */
function linkTargetOf(element) {
  switch (element.localName) {
    case "a":
    case "area":
      return anchorTargetOf(/** @type {HTMLAnchorElement | SVGAElement} */ (element));
    case "iframe":
    case "frame":
      return frameTargetOf(/** @type {HTMLIFrameElement} */ (element));
    default:
      return null;
  }
}

/** @param {HTMLIFrameElement} frame */
function frameTargetOf(frame) {
  return getAttribute(frame, "src") && !frame.srcdoc ? frame.src : null;
}

/** @param {HTMLAnchorElement | SVGAElement} anchor */
function anchorTargetOf(anchor) {
  const written = getAttribute(anchor, "href") ?? getAttribute(anchor, "xlink:href");
  if (written === null) {
    return null;
  }
  // Only the element knows the page's encoding, which a query depends on. In SVG, `href` is not a string.
  const { href } = anchor;
  const url = typeof href === "string" ? href : resolveUrl(written, anchor.baseURI)?.href;
  if (!url || !isHttpUrl(url)) {
    return null;
  }
  const jumpsWithinPage =
    ANCHOR_ONLY.test(written) && withoutFragment(url) === withoutFragment(anchor.ownerDocument.URL);
  return jumpsWithinPage ? null : withoutAnchor(url);
}

/** @param {string} url */
function withoutFragment(url) {
  return url.replace(/#.*/, "");
}

/**
 * Adds the links that are on the page now. It stops at one more than the limit, which shows that there were too many.
 * @param {Links} links
 */
function addCurrentLinks(links) {
  forEachElement((element) => {
    const url = linkTargetOf(element);
    if (!url || links.has(url) || links.size > config.maxLinks) {
      return;
    }
    const rel = getAttribute(element, "rel")?.toWellFormed() ?? null;
    links.set(url, { url, text: labelOf(element), via: viaOf(element), rel });
  });
}

function currentLinks() {
  /** @type {Links} */
  const links = new Map();
  addCurrentLinks(links);
  return links;
}

/** Adds the links that are on the page now to those of the page view. */
function collectLinks() {
  const { view, dom } = state;
  if (view.domChangesAtLastCollection !== dom.changes) {
    addCurrentLinks(view.links);
    view.domChangesAtLastCollection = dom.changes;
  }
}

/**
 * A place that the page was kept from going to counts as a link.
 * @param {string | undefined} url
 */
function addAttemptedNavigation(url) {
  const { view } = state;
  const links = view.phase === Phase.LOADING ? view.transientLinks : view.links;
  if (url && !links.has(url)) {
    links.set(url, { url, text: view.clicking.activeLabel, via: viaOf(null), rel: null });
  }
}

/**
 * Links are sent to Python as arrays, since field names would be much of a long list.
 * @param {Iterable<Link>} links
 */
function linkRows(links) {
  const rows = [];
  for (const { url, text, via, rel } of links) {
    rows.push([url, text, via, rel]);
  }
  return rows;
}

module.exports = {
  MAX_LABEL_LENGTH,
  addAttemptedNavigation,
  addCurrentLinks,
  collectLinks,
  currentLinks,
  labelOf,
  linkRows,
  linkTargetOf,
};
