// Notices a script that reads the height of an element which would be taller if the images in it had loaded.

const { String, apply, defineProperty, matches, selectAll } = require("natives");
const { watchGetter, wrapMethod } = require("patching");
const { Doubt, noteDoubt, standInsOfView } = require("stand-ins/doubts");
const { dependsOnFile } = require("stand-ins/image-reads");
const { Phase, state } = require("state");

/** @import { PageWindow } from "patching" */

/** The images of a long list are alike. */
const MAX_IMAGES = 20;

/** @param {PageWindow} win */
function watchImageWrappers(win) {
  watchGetter(win.HTMLElement.prototype, "offsetHeight", doubtHeight);
  watchGetter(win.Element.prototype, "clientHeight", doubtHeight);
  watchGetter(win.Element.prototype, "scrollHeight", doubtHeight);
  wrapMethod(win.Element.prototype, "getBoundingClientRect", (getBoundingClientRect) => {
    return function () {
      const rect = apply(getBoundingClientRect, this, []);
      if (isWorthALook(this)) {
        const { height } = rect;
        const get = () => {
          doubtHeight(this);
          return height;
        };
        defineProperty(rect, "height", { configurable: true, get });
      }
      return rect;
    };
  });
}

/**
 * A script that depends on images measures once they have loaded. The page as a whole is measured for scrolling.
 * @param {Element} element
 */
function isWorthALook(element) {
  const hasJustLoaded = state.view.phase === Phase.LOADING && document.readyState === "complete";
  const mayHoldImages = hasJustLoaded && element.firstElementChild !== null && !matches(element, "html, body");
  return mayHoldImages && !standInsOfView().measuredWrappers.has(element);
}

/** @param {Element} element */
function doubtHeight(element) {
  const images = isWorthALook(element) ? [...selectAll(element, "img")].slice(0, MAX_IMAGES) : [];
  if (images.length === 0) {
    return;
  }
  standInsOfView().measuredWrappers.add(element);
  const growsWithContent = String(element.computedStyleMap().get("height")) === "auto";
  if (growsWithContent && images.some((image) => dependsOnFile(/** @type {HTMLImageElement} */ (image), "height"))) {
    noteDoubt(Doubt.IMAGE_WRAPPER);
  }
}

module.exports = { watchImageWrappers };
