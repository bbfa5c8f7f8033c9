// Puts the stand-ins of a fast tab in place. Plain mode has none of these.

const config = require("config");
const { isTag } = require("dom/elements");
const { watchFrames } = require("stand-ins/frames");
const { watchHandlers } = require("stand-ins/handlers");
const { serveImageReads } = require("stand-ins/image-reads");
const { watchImageWrappers } = require("stand-ins/image-wrappers");
const { onImageListener, simulateImageLoads } = require("stand-ins/images");
const { watchFontLoads, watchMediaReads } = require("stand-ins/media");
const { doubtErrorsBesideAds } = require("stand-ins/trackers");
const { fakeServiceWorkers, fakeSharedWorkers } = require("stand-ins/workers");

/** @import { PageWindow } from "patching" */

/** @param {PageWindow} win */
function installStandIns(win) {
  watchHandlers(win, onLoadingListener);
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

/** @param {EventTarget} target */
function onLoadingListener(target) {
  const node = /** @type {Node} */ (target);
  if (config.imagesAreOff && isTag(node, "img")) {
    onImageListener(node);
  }
}

module.exports = { installStandIns };
