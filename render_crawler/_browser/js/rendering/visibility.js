// Tabs stay hidden, which spares them painting and most layout. The modules in this folder make up for what a page
// would miss by that.

const { defineProperty, realGetComputedStyle } = require("natives");
const { state } = require("state");

/** @import { PageWindow } from "patching" */

/**
 * Apps put off fetching and rendering while they believe that nobody is looking.
 * @param {PageWindow} win
 */
function pretendToBeVisible(win) {
  const { prototype } = win.Document;
  defineProperty(prototype, "hidden", { get: () => false });
  defineProperty(prototype, "webkitHidden", { get: () => false });
  defineProperty(prototype, "visibilityState", { get: () => "visible" });
  defineProperty(prototype, "webkitVisibilityState", { get: () => "visible" });
  prototype.hasFocus = () => true;
}

/** For the times when the tab is shown: the page is laid out as ever, but has nothing to paint. */
function skipPainting() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("html { opacity: 0 !important }");
  document.adoptedStyleSheets = [sheet];
  state.rendering.transparentSheet = sheet;
}

/**
 * True if the element or an ancestor is transparent. The root does not count, since `skipPainting` makes it so.
 * @param {Element} element
 */
function isTransparentBelowRoot(element) {
  for (let inner = element; inner.parentElement; inner = inner.parentElement) {
    if (realGetComputedStyle(inner).opacity === "0") {
      return true;
    }
  }
  return false;
}

module.exports = { isTransparentBelowRoot, pretendToBeVisible, skipPainting };
