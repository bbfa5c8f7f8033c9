// Collects links from the document, its shadow roots and its frames.

const LINK_TEXT = 200;
const CLICKABLE = "button, select, summary, [onclick], [role=button], [role=tab], [role=link], [role=menuitem]";

// By URL: [url, text, via, rel].
let found = new Map();
// Links that stood for a second or more while the page was loading. They may be gone by the time it is read.
let passing = new Map();
let harvestedAt = -1;

function noteAttempt(url) {
  const links = phase === "load" ? passing : found;
  if (url && !links.has(url)) links.set(url, [url, activeLabel, phase === "load" ? "anchor" : phase, null]);
}

// The words on the control that is being clicked, which name whatever it navigates to.
let activeLabel = "";

function shadowRootOf(element) {
  if (!shadowRoots.has(element) && element.shadowRoot) {
    shadowRoots.set(element, element.shadowRoot);
    watchDom(element.shadowRoot);
  }
  return shadowRoots.get(element);
}

function documentIn(frame) {
  if (frame.contentDocument) {
    watchDom(frame.contentDocument);
    return frame.contentDocument;
  }
  try {
    // A sandboxed frame is closed to us, but its source is not.
    return frame.srcdoc ? new DOMParser().parseFromString(frame.srcdoc, "text/html") : null;
  } catch {
    return null;
  }
}

/** Calls `visit(element)` for every element that a person could see, in document order. */
function walk(visit, root = document) {
  const elements = select(root, "*");
  for (let n = 0; n < elements.length; n++) {
    const element = elements[n];
    visit(element);
    const name = element.localName;
    const inner = name === "iframe" || name === "frame" ? documentIn(element) : shadowRootOf(element);
    if (inner) walk(visit, inner);
  }
}

function labelOf(element) {
  const text = element.localName === "iframe" ? "" : tidy(textOf(element), LINK_TEXT);
  const image = () => attribute(select(element, "img[alt]")[0] ?? element, "alt");
  return text || tidy(attribute(element, "aria-label") || image() || attribute(element, "title") || "", LINK_TEXT);
}

/** The URL that an element links to, or null. A jump within the page is no link. */
function targetOf(element) {
  const name = element.localName;
  if (name === "iframe" || name === "frame") return attribute(element, "src") && !element.srcdoc ? element.src : null;
  if (name !== "a" && name !== "area") return null;
  const written = attribute(element, "href") ?? attribute(element, "xlink:href");
  if (written === null) return null;
  // Only the element knows the page's encoding, which a query depends on.
  const url = typeof element.href === "string" ? element.href : absolute(written, element.baseURI)?.href;
  const jumps = /^\s*#(?![/!])/.test(written) && url?.split("#")[0] === element.ownerDocument.URL.split("#")[0];
  return url && !jumps && /^https?:/.test(url) ? withoutAnchor(url) : null;
}

function currentLinks(links = new Map()) {
  walk((element) => {
    const url = targetOf(element);
    if (!url || links.has(url) || links.size > config.linksPerPage) return;
    const via = phase !== "load" ? phase : element.localName.endsWith("frame") ? "frame" : "anchor";
    links.set(url, [url, labelOf(element), via, attribute(element, "rel")?.toWellFormed() ?? null]);
  });
  return links;
}

/** Adds the links that are there now to those found. Returns how many are new. */
function harvest() {
  const before = found.size;
  if (harvestedAt !== changes) currentLinks(found);
  harvestedAt = changes;
  return found.size - before;
}

function serialize() {
  const roots = [];
  let clickables = 0;
  walk((element) => {
    if (shadowRoots.has(element)) roots.push(shadowRoots.get(element));
    if ((element.onclick || matches(element, CLICKABLE)) && !delegators.has(element) && !closest(element, "a[href], form")) clickables++;
  });
  const top = document.documentElement;
  if (!top) return { html: "", clickables };
  const start = () => top.cloneNode().outerHTML.replace(/<\/html>$/, "");
  const html = roots.length ? `${start()}${top.getHTML({ shadowRoots: roots })}</html>` : top.outerHTML;
  return { html: (document.doctype ? "<!DOCTYPE html>" : "") + html.slice(0, config.htmlLength).toWellFormed(), clickables };
}
