// Where an element links to.

const { Boolean, Set, getAttribute, selectAll } = require("natives");
const { isHttpUrl, resolveUrl, withoutAnchor, withoutFragment } = require("urls");

// An href that is only a fragment, and not a route such as "#/shop" or "#!shop".
const ANCHOR_ONLY = /^\s*#(?![/!])/;
// These two are the same in _extract/links.py.
const PAGE_TYPE = /^\s*(text\/html|application\/xhtml\+xml)/i;
const MEDIA_FILE =
  /^[^?#]*\.(svgz?|pdf|swf|png|jpe?g|gif|webp|avif|mp[34g]|mov|avi|wm[av]|wav|midi?|og[agv]|webm)([?#]|$)/i;

/**
 * @param {Element} element
 * @returns {string | null} The absolute address that the element names, with its fragment.
 */
function addressOf(element) {
  switch (element.localName) {
    case "a":
    case "area":
      return anchorAddressOf(/** @type {HTMLAnchorElement | SVGAElement} */ (element));
    case "iframe":
    case "frame":
      return frameAddressOf(/** @type {HTMLIFrameElement} */ (element));
    case "embed":
      return embeddedPageOf(element, "src");
    case "object":
      return embeddedPageOf(element, "data");
    default:
      return null;
  }
}

/**
 * @param {Element} element
 * @returns {string | null} The URL that the element links to. A jump within the page is no link.
 */
function linkTargetOf(element) {
  const address = addressOf(element);
  return address && !jumpsWithinPage(element, address) ? withoutAnchor(address) : null;
}

/**
 * @param {Element} element
 * @param {string} address What `addressOf` gives for it.
 */
function jumpsWithinPage(element, address) {
  return (
    address.includes("#") &&
    ANCHOR_ONLY.test(writtenHrefOf(element) ?? "") &&
    withoutFragment(address) === withoutFragment(element.ownerDocument.URL)
  );
}

/** The places in the page that a fragment can scroll to, for as long as the page does not change. */
class Places {
  /** @type {Set<string | null> | null} Looking each up would take a walk through the page. */
  anchorNames = null;

  /**
   * @param {string} fragment
   * @param {Node} [link] A link to it, whose shadow root or frame may hold the place.
   */
  has(fragment, link = document) {
    return this.hasName(fragment, link) || this.hasName(decoded(fragment), link);
  }

  /**
   * @param {string} name
   * @param {Node} link
   */
  hasName(name, link) {
    if (document.getElementById(name) || name.toLowerCase() === "top") {
      return true;
    }
    this.anchorNames ??= new Set([...selectAll(document, "a[name]")].map((anchor) => getAttribute(anchor, "name")));
    const root = /** @type {Partial<Document>} */ (link.getRootNode());
    return this.anchorNames.has(name) || Boolean(root.getElementById?.(name));
  }
}

/** @param {string} fragment */
function decoded(fragment) {
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}

/** @param {Element} element */
function writtenHrefOf(element) {
  return getAttribute(element, "href") ?? getAttribute(element, "xlink:href");
}

/** @param {Element} element One for which `addressOf` gives an address. */
function writtenAddressOf(element) {
  return writtenHrefOf(element) ?? getAttribute(element, "src") ?? getAttribute(element, "data") ?? "";
}

/** @param {HTMLAnchorElement | SVGAElement} anchor */
function anchorAddressOf(anchor) {
  const written = writtenHrefOf(anchor);
  if (written === null) {
    return null;
  }
  // Only the element knows the page's encoding, which a query depends on. In SVG, `href` is not a string.
  const { href } = anchor;
  const url = typeof href === "string" ? href : resolveUrl(written, anchor.baseURI)?.href;
  return url && isHttpUrl(url) ? url : null;
}

/** @param {HTMLIFrameElement} frame */
function frameAddressOf(frame) {
  return getAttribute(frame, "src") && !frame.srcdoc ? frame.src : null;
}

/**
 * Null if the element's type or its file name says that it holds no page.
 * @param {Element} element
 * @param {string} addressAttribute
 */
function embeddedPageOf(element, addressAttribute) {
  const written = getAttribute(element, addressAttribute);
  const type = getAttribute(element, "type");
  if (!written || (type ? !PAGE_TYPE.test(type) : MEDIA_FILE.test(written))) {
    return null;
  }
  return resolveUrl(written, element.baseURI)?.href ?? null;
}

module.exports = { Places, addressOf, jumpsWithinPage, linkTargetOf, writtenAddressOf };
