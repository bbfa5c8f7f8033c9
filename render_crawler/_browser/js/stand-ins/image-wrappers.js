// Notices a script that reads the height of an element which would be taller if the images in it had loaded.

const { String, apply, defineProperty, matches, selectAll, unboundGetter } = require("natives");
const { wrapMethod } = require("patching");
const { Doubt, noteDoubt, standInsOfView } = require("stand-ins/doubts");
const { dependsOnFile } = require("stand-ins/image-reads");
const { Phase, state } = require("state");

/** @import { PageWindow } from "patching" */

/** The images of a long list are alike. */
const MAX_IMAGES = 20;

/** @param {PageWindow} win */
function watchImageWrappers(win) {
  watchHeight(win.HTMLElement.prototype, "offsetHeight");
  watchHeight(win.Element.prototype, "clientHeight");
  watchHeight(win.Element.prototype, "scrollHeight");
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
 * @template {Element} Kind
 * @param {Kind} prototype
 * @param {keyof Kind & string} property
 */
function watchHeight(prototype, property) {
  const getRealHeight = unboundGetter(prototype, property);
  defineProperty(prototype, property, {
    /** @this {Kind} */
    get() {
      doubtHeight(this);
      return getRealHeight(this);
    },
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
