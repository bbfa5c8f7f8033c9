// In a fast tab every video and sound is a moment of silence, and every font is blank.

const { listen, selectAll } = require("natives");
const { watchGetter, watchMethod } = require("patching");
const { Doubt, noteDoubt } = require("stand-ins/doubts");
const { handles } = require("stand-ins/handlers");
const { state } = require("state");
const { isHttpUrl } = require("urls");

/** @import { PageWindow } from "patching" */

const PLAYING_TYPES = /** @type {const} */ (["playing", "timeupdate", "ended"]);

/** @param {HTMLMediaElement} media */
function watchMediaHandlers(media) {
  const { watchedMedia } = state.standIns;
  if (!watchedMedia.has(media)) {
    watchedMedia.add(media);
    listen(media, "loadedmetadata", () => doubtIfHandled(media));
  }
}

/**
 * Our silence never fails. It ends at once, if a hidden tab plays it at all.
 * @param {HTMLMediaElement} media
 */
function doubtIfHandled(media) {
  const handlesErrors = [media, ...selectAll(media, "source")].some((element) => handles(element, "error"));
  const followsPlaying = (media.autoplay || !media.paused) && PLAYING_TYPES.some((type) => handles(media, type));
  if (isStub(media) && (handlesErrors || followsPlaying)) {
    noteDoubt(Doubt.MEDIA);
  }
}

/** @param {HTMLMediaElement} media */
function isStub(media) {
  return media.readyState > 0 && isHttpUrl(media.currentSrc);
}

/** @param {PageWindow} win */
function watchMediaReads(win) {
  watchGetter(win.HTMLMediaElement.prototype, "duration", doubtIfStub);
  watchGetter(win.HTMLVideoElement.prototype, "videoWidth", doubtIfStub);
  watchGetter(win.HTMLVideoElement.prototype, "videoHeight", doubtIfStub);
}

/** @param {HTMLMediaElement} media */
function doubtIfStub(media) {
  if (isStub(media)) {
    noteDoubt(Doubt.MEDIA);
  }
}

/**
 * A script that loads a font may go on to measure text in it, or take another way if it is missing.
 * @param {PageWindow} win
 */
function watchFontLoads(win) {
  watchMethod(win.FontFace.prototype, "load", () => noteDoubt(Doubt.FONT));
  watchMethod(win.document.fonts, "load", () => noteDoubt(Doubt.FONT));
}

module.exports = { watchFontLoads, watchMediaHandlers, watchMediaReads };
