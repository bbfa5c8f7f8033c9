// Waits for videos and sounds. Python does not follow them, since their requests need not end.

const config = require("config");
const { addLastingListener } = require("dom/lasting-listeners");
const { Proxy, construct, defineProperty, listen, realSetTimeout, unboundSetter } = require("natives");
const { watchMethod } = require("patching");
const { watchMediaHandlers } = require("stand-ins/media");
const { isHttpUrl } = require("urls");
const { TIMEOUT_MS, beginWait, endOnEvent } = require("waiting/pending");

/** @import { PageWindow } from "patching" */

/** After its metadata, an element gets this long to say that it can play. It need not, if it is not to preload. */
const CAN_PLAY_MS = 100;

/** @param {PageWindow} win */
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
  if (!config.plain) {
    watchMediaHandlers(media);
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

module.exports = { waitForMedia };
