// Collects a page's links.

const config = require("config");
const { isMarkedUnsafe } = require("dom/link-marks");
const { Places, addressOf, jumpsWithinPage, linkTargetOf, writtenAddressOf } = require("dom/link-targets");
const { runningText } = require("dom/running-text");
const { forEachElement } = require("dom/walk");
const { Map, Set, getAttribute, selectAll } = require("natives");
const { Phase, state } = require("state");
const { shortLine } = require("text");
const { anchorOf, withoutAnchor, withoutFragment } = require("urls");

const MAX_LABEL_LENGTH = 200;
const MAX_FRAGMENTS_PER_LINK = 20;
const MAX_LOOSE_FRAGMENTS = 5000;
// The same in _extract/nofollow.py.
const NOFOLLOW = /(?<!\S)(nofollow|sponsored|ugc)(?!\S)/i;
const FRAME_TAGS = new Set(["iframe", "frame", "embed", "object"]);

/** How a link was found, in the words of the crawl's log. */
const Via = /** @type {const} */ ({
  ANCHOR: "anchor",
  FRAME: "frame",
  SCROLL: "scroll",
  CLICK: "click",
});

/**
 * @typedef {object} Link
 * @property {string} url
 * @property {string} text
 * @property {(typeof Via)[keyof typeof Via]} via
 * @property {string | null} rel
 * @property {string} [href] As it is written.
 * @property {boolean} [unsafe] Whether its markup says that it changes something.
 * @property {string[]} [fragments] Those that the page's links to it have, any of which may be a route there.
 */

/** @typedef {Map<string, Link>} Links By URL. */

/** @param {Element | null} element Null for a navigation by script. */
function viaOf(element) {
  switch (state.view.phase) {
    case Phase.LOADING:
      return element && FRAME_TAGS.has(element.localName) ? Via.FRAME : Via.ANCHOR;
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
  // What is written inside a frame element is only a fallback.
  const words = FRAME_TAGS.has(element.localName) ? "" : runningText(element, MAX_LABEL_LENGTH);
  const text = shortLine(words, MAX_LABEL_LENGTH);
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
 * Adds the links that are on the page now. It stops at one more than the limit, which shows that there were too many.
 * @param {Links} links
 */
function addCurrentLinks(links) {
  const ownDocument = withoutFragment(location.href);
  const places = new Places();
  forEachElement((element) => {
    const address = addressOf(element);
    if (!address) {
      return;
    }
    const fragment = anchorOf(address);
    const staysInDocument = fragment !== "" && withoutFragment(address) === ownDocument;
    if (staysInDocument && !places.has(fragment, element)) {
      noteLooseFragment(fragment, element);
    }
    if (jumpsWithinPage(element, address) || links.size > config.maxLinks) {
      return;
    }
    const link = addLink(links, withoutAnchor(address), element);
    if (fragment && !staysInDocument) {
      addFragment(link, fragment);
    }
  });
}

/**
 * The first link to a URL stands for all. But one with words and no mark shows that a GET is harmless, as with the
 * "Show" beside a "Destroy" that has the same address and another method.
 * @param {Links} links
 * @param {string} url
 * @param {Element} element
 */
function addLink(links, url, element) {
  const known = links.get(url);
  if (known?.rel && NOFOLLOW.test(known.rel)) {
    // A target is nofollow only if every link to it is.
    known.rel = NOFOLLOW.test(relOf(element) ?? "") ? known.rel : relOf(element);
  }
  if (known?.text && !known.unsafe) {
    return known;
  }
  const text = labelOf(element);
  const unsafe = isMarkedUnsafe(element);
  if (!known) {
    const href = writtenAddressOf(element).toWellFormed();
    /** @type {Link} */
    const link = { url, text, via: viaOf(element), rel: relOf(element), unsafe, href };
    links.set(url, link);
    return link;
  }
  if (unsafe) {
    known.unsafe = true;
  } else if (known.unsafe && text) {
    known.unsafe = false;
    known.text = text;
  }
  return known;
}

/** @param {Element} element */
function relOf(element) {
  return getAttribute(element, "rel")?.toWellFormed() ?? null;
}

/** Each `href` that a script overwrote, with whether its element still leads to a page. */
function changedHrefs() {
  return [...state.view.changedHrefs].map(([href, element]) => [href.toWellFormed(), linkTargetOf(element) !== null]);
}

/**
 * @param {Link} link
 * @param {string} fragment
 */
function addFragment(link, fragment) {
  link.fragments ??= [];
  if (link.fragments.length < MAX_FRAGMENTS_PER_LINK && !link.fragments.includes(fragment)) {
    link.fragments.push(fragment);
  }
}

/**
 * @param {string} fragment
 * @param {Element} element
 */
function noteLooseFragment(fragment, element) {
  const { looseFragments: loose } = state.view.clicking;
  if (loose.size < MAX_LOOSE_FRAGMENTS && !loose.has(fragment)) {
    loose.set(fragment, { element, via: viaOf(element) });
  }
}

/** The fragments of links within the page that name no element, and so may be routes. */
function looseFragments() {
  return [...state.view.clicking.looseFragments.keys()];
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
  for (const { url, text, via, rel, unsafe = false, fragments = [], href = "" } of links) {
    rows.push([url, text, via, rel, unsafe, fragments, href]);
  }
  return rows;
}

module.exports = {
  MAX_LABEL_LENGTH,
  addAttemptedNavigation,
  addCurrentLinks,
  changedHrefs,
  collectLinks,
  currentLinks,
  labelOf,
  linkRows,
  looseFragments,
};
