// Answers a script that reads the size or the pixels of an image which the browser has not loaded.

const { String, apply, closest, defineProperty, getAttribute, getPrototypeOf, unboundGetter } = require("natives");
const { watchMethod, wrapMethod } = require("patching");
const { Doubt, noteDoubt } = require("stand-ins/doubts");
const { copyOfImage } = require("stand-ins/image-downloads");
const { simulatedUrlOf } = require("stand-ins/images");
const { state } = require("state");

/** @import { PageWindow } from "patching" */

/** @typedef {"width" | "height"} Side */
/** @typedef {Record<string, (...args: unknown[]) => unknown>} Methods */

const SIDES = /** @type {const} */ (["width", "height"]);
/** The methods of canvas contexts, 2D and WebGL, that take an image. */
const DRAWING_METHODS = ["drawImage", "createPattern", "texImage2D", "texSubImage2D", "texImage3D", "texSubImage3D"];
/** What an image without a copy measures. Its page is loaded again in plain mode, so it only has to carry on. */
const UNKNOWN_PIXELS = 1;

/** @param {PageWindow} win */
function serveImageReads(win) {
  serveSide(win, "width", "naturalWidth");
  serveSide(win, "height", "naturalHeight");
  watchMeasuring(win);
  wrapMethod(win, "createImageBitmap", withRealImages);
  serveContextsOf(win.HTMLCanvasElement.prototype);
  serveContextsOf(win.OffscreenCanvas.prototype);
}

/**
 * @param {PageWindow} win
 * @param {Side} side
 * @param {"naturalWidth" | "naturalHeight"} naturalSide
 */
function serveSide(win, side, naturalSide) {
  const { prototype } = win.HTMLImageElement;
  const getRealNaturalSide = unboundGetter(prototype, naturalSide);
  const getRealSide = unboundGetter(prototype, side);

  /** @param {HTMLImageElement} image */
  function naturalPixels(image) {
    if (!simulatedUrlOf(image)) {
      return getRealNaturalSide(image);
    }
    const copy = copyOf(image);
    return copy ? getRealNaturalSide(copy) : UNKNOWN_PIXELS;
  }

  defineProperty(prototype, naturalSide, {
    /** @this {HTMLImageElement} */
    get() {
      return naturalPixels(this);
    },
  });
  defineProperty(prototype, side, {
    /** @this {HTMLImageElement} */
    get() {
      // An image that is not laid out has the size of its attribute, or else its own.
      if (simulatedUrlOf(this) && getAttribute(this, side) === null && !this.checkVisibility()) {
        return naturalPixels(this);
      }
      doubtLayout(this, side);
      return getRealSide(this);
    },
  });
}

/** @param {HTMLImageElement} image One whose load is simulated. */
function copyOf(image) {
  if (getAttribute(image, "srcset") || closest(image, "picture")) {
    noteDoubt(Doubt.IMAGE_VARIANT);
  }
  return copyOfImage(/** @type {string} */ (simulatedUrlOf(image)));
}

/** @param {PageWindow} win */
function watchMeasuring(win) {
  const { prototype } = win.HTMLImageElement;
  watchMeasure(prototype, "offsetWidth", "width", unboundGetter(win.HTMLElement.prototype, "offsetWidth"));
  watchMeasure(prototype, "offsetHeight", "height", unboundGetter(win.HTMLElement.prototype, "offsetHeight"));
  watchMeasure(prototype, "clientWidth", "width", unboundGetter(win.Element.prototype, "clientWidth"));
  watchMeasure(prototype, "clientHeight", "height", unboundGetter(win.Element.prototype, "clientHeight"));

  prototype.getBoundingClientRect = function () {
    const rect = apply(win.Element.prototype.getBoundingClientRect, this, []);
    // Lazy loaders ask where an image is, which is no doubt about its size.
    watchSides(this, rect);
    return rect;
  };

  wrapMethod(win, "getComputedStyle", (getComputedStyle) => {
    return function (...args) {
      const style = apply(getComputedStyle, this, args);
      const [element] = args;
      if (simulatedUrlOf(element)) {
        watchStyle(/** @type {HTMLImageElement} */ (element), style);
      }
      return style;
    };
  });
}

/**
 * @param {HTMLImageElement} image
 * @param {DOMRect} rect
 */
function watchSides(image, rect) {
  for (const side of SIDES) {
    const pixels = rect[side];
    defineProperty(rect, side, {
      get() {
        doubtLayout(image, side);
        return pixels;
      },
    });
  }
}

/**
 * This is how jQuery measures.
 * @param {HTMLImageElement} image
 * @param {CSSStyleDeclaration} style
 */
function watchStyle(image, style) {
  watchMethod(style, "getPropertyValue", (_style, [property]) => {
    if (property === "width" || property === "height") {
      doubtLayout(image, property);
    }
  });
}

/**
 * @param {HTMLImageElement} prototype
 * @param {string} property
 * @param {Side} side
 * @param {(image: HTMLImageElement) => number} getRealValue
 */
function watchMeasure(prototype, property, side, getRealValue) {
  defineProperty(prototype, property, {
    configurable: true,
    /** @this {HTMLImageElement} */
    get() {
      doubtLayout(this, side);
      return getRealValue(this);
    },
  });
}

/**
 * @param {HTMLImageElement} image
 * @param {Side} side
 */
function doubtLayout(image, side) {
  if (dependsOnFile(image, side)) {
    noteDoubt(Doubt.IMAGE_LAYOUT);
  }
}

/**
 * True if a side of the image would be laid out otherwise had it really loaded.
 * @param {HTMLImageElement} image
 * @param {Side} side
 */
function dependsOnFile(image, side) {
  if (!simulatedUrlOf(image) || !image.checkVisibility()) {
    return false;
  }
  const style = image.computedStyleMap();
  /** @param {string} property */
  const isSet = (property) => String(style.get(property)) !== "auto";
  const followsFromOtherSide = isSet("aspect-ratio") && isSet(side === "width" ? "height" : "width");
  return !isSet(side) && !followsFromOtherSide;
}

/**
 * The classes of contexts are large, so each is patched only once a page has a context of it.
 * @param {HTMLCanvasElement | OffscreenCanvas} canvasPrototype
 */
function serveContextsOf(canvasPrototype) {
  wrapMethod(canvasPrototype, "getContext", (getContext) => {
    return function (...args) {
      const context = apply(getContext, this, args);
      const { patchedContexts } = state.standIns;
      /** @type {Methods | null} */
      const prototype = context && getPrototypeOf(context);
      if (prototype && !patchedContexts.has(prototype)) {
        patchedContexts.add(prototype);
        for (const method of DRAWING_METHODS) {
          wrapMethod(prototype, method, withRealImages);
        }
      }
      return context;
    };
  });
}

/**
 * @param {Function} original
 * @returns {(this: unknown, ...args: unknown[]) => unknown}
 */
function withRealImages(original) {
  return function (...args) {
    return apply(original, this, args.map(realImageFor));
  };
}

/** @param {unknown} value */
function realImageFor(value) {
  if (!simulatedUrlOf(value)) {
    return value;
  }
  // Drawing an image that never came would throw.
  return copyOf(/** @type {HTMLImageElement} */ (value)) ?? document.createElement("canvas");
}

module.exports = { dependsOnFile, serveImageReads };
