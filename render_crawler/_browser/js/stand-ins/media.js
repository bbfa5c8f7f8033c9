// In a fast tab every video and sound is a moment of silence, and every font is blank.

const config = require("config");
const { addLastingListener } = require("dom/lasting-listeners");
const { Proxy, construct, defineProperty, listen, realSetTimeout, selectAll, unboundSetter } = require("natives");
const { watchGetter, watchMethod } = require("patching");
const { Doubt, noteDoubt } = require("stand-ins/doubts");
const { handles } = require("stand-ins/handlers");
const { state } = require("state");
const { isHttpUrl } = require("urls");
const { TIMEOUT_MS, beginWait, endOnEvent } = require("waiting/pending");

/** @import { PageWindow } from "patching" */

const PLAYING_TYPES = /** @type {const} */ (["playing", "timeupdate", "ended"]);
/** After its metadata, an element gets this long to say that it can play. It need not, if it is not to preload. */
const CAN_PLAY_MS = 100;

/**
 * Also for plain mode, since Python does not follow media, whose requests need not end.
 * @param {PageWindow} win
 */
function waitForMedia(win) {
  const { prototype } = win.HTMLMediaElement;
  const setRealSource = unboundSetter(prototype, "src");
  defineProperty(prototype, "src", {
    /** @this {HTMLMediaElement} */
    set(value) {
      setRealSource(this, value);
      followMedia(this);
    },
  });
  win.Audio = new Proxy(win.Audio, {
    construct(target, args, newTarget) {
      const audio = construct(target, args, newTarget);
      followMedia(audio);
      return audio;
    },
  });
  watchMethod(prototype, "load", followMedia);
  addLastingListener(win, "loadstart", ({ target }) => followMedia(/** @type {HTMLMediaElement} */ (target)), {
    capture: true,
  });
}

/** @param {HTMLMediaElement} media */
function followMedia(media) {
  const { watchedMedia } = state.standIns;
  if (!config.plain && !watchedMedia.has(media)) {
    watchedMedia.add(media);
    listen(media, "loadedmetadata", () => doubtIfHandled(media));
  }
  const url = media.src || media.currentSrc;
  if (!url || !isHttpUrl(url) || media.preload === "none" || media.readyState > 0) {
    return;
  }
  const endWait = beginWait({ what: `the metadata of ${url}`, timeoutMs: TIMEOUT_MS.socket, key: "media" });
  endOnEvent(media, ["canplaythrough"], endWait);
  listen(media, "loadedmetadata", () => realSetTimeout(endWait, CAN_PLAY_MS), { once: true });
  // The error of a <source> does not bubble.
  listen(media, "error", endWait, { once: true, capture: true });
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

module.exports = { waitForMedia, watchFontLoads, watchMediaReads };
