// Tabs stay hidden, which spares them painting and most layout. The modules in this folder make up for what a page
// would miss by that.

const { defineProperty } = require("natives");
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

module.exports = { pretendToBeVisible, skipPainting };
