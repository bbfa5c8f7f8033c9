// Puts the stand-ins of a fast tab in place. Plain mode has none of these.

const config = require("config");
const { isTag } = require("dom/elements");
const { watchFrames } = require("stand-ins/frames");
const { noteLoadingListener } = require("stand-ins/handlers");
const { serveImageReads } = require("stand-ins/image-reads");
const { watchImageWrappers } = require("stand-ins/image-wrappers");
const { onImageListener, simulateImageLoads } = require("stand-ins/images");
const { watchFontLoads, watchMediaReads } = require("stand-ins/media");
const { doubtErrorsBesideAds } = require("stand-ins/trackers");
const { fakeServiceWorkers, fakeSharedWorkers } = require("stand-ins/workers");

/** @import { AddedListener } from "dom/listeners" */
/** @import { PageWindow } from "patching" */

/** @param {PageWindow} win */
function installStandIns(win) {
  if (config.imagesAreOff) {
    simulateImageLoads(win);
    serveImageReads(win);
    watchImageWrappers(win);
    watchFontLoads(win);
  }
  watchMediaReads(win);
  watchFrames(win);
  fakeSharedWorkers(win);
  fakeServiceWorkers(win);
  doubtErrorsBesideAds();
}

/** @param {AddedListener} added */
function tellStandInsOfListener(added) {
  const node = /** @type {Node} */ (added.target);
  if (noteLoadingListener(added) && config.imagesAreOff && isTag(node, "img")) {
    onImageListener(node);
  }
}

module.exports = { installStandIns, tellStandInsOfListener };
