// With images switched off, the browser never tells a page that one has loaded, and some apps wait for that.

const { isTag } = require("dom/elements");
const {
  Event,
  Promise,
  apply,
  defineProperty,
  dispatch,
  getAttribute,
  listen,
  selectAll,
  then,
  unboundGetter,
  unboundSetter,
} = require("natives");
const { wrapMethod } = require("patching");
const { state } = require("state");
const { nextTurn } = require("waiting/event-loop");
const { TIMEOUT_MS, beginWait } = require("waiting/pending");

/** @import { PageWindow } from "patching" */

// The browser loads these even with images off.
const LOCAL_SOURCE = /^(data|blob):/;

const documentParsed = new Promise((resolve) => {
  listen(document, "DOMContentLoaded", resolve);
});

/** @param {PageWindow} win */
function simulateImageLoads(win) {
  const { prototype } = win.HTMLImageElement;
  simulateLoadOnSet(prototype, "src");
  simulateLoadOnSet(prototype, "srcset");
  prototype.setAttribute = function (name, value) {
    apply(win.Element.prototype.setAttribute, this, [name, value]);
    if (name === "src") {
      simulateLoad(this);
    }
  };

  reportAsLoaded(prototype, "complete", true);
  reportAsLoaded(prototype, "naturalWidth", 1);
  reportAsLoaded(prototype, "naturalHeight", 1);
  prototype.decode = async () => {};

  wrapMethod(win.CanvasRenderingContext2D.prototype, "drawImage", (drawImage) => {
    return function (...args) {
      const [image] = args;
      // Drawing an image that never came would throw.
      if (!state.standIns.simulatedImages.has(image)) {
        apply(drawImage, this, args);
      }
    };
  });
}

/**
 * @param {HTMLImageElement} prototype
 * @param {"src" | "srcset"} property
 */
function simulateLoadOnSet(prototype, property) {
  const setRealValue = unboundSetter(prototype, property);
  defineProperty(prototype, property, {
    /** @this {HTMLImageElement} */
    set(value) {
      setRealValue(this, value);
      // Setting the same source again loads it again.
      state.standIns.simulatedImages.delete(this);
      simulateLoad(this);
    },
  });
}

/**
 * @param {HTMLImageElement} prototype
 * @param {"complete" | "naturalWidth" | "naturalHeight"} property
 * @param {boolean | number} valueWhenLoaded
 */
function reportAsLoaded(prototype, property, valueWhenLoaded) {
  const getRealValue = unboundGetter(prototype, property);
  defineProperty(prototype, property, {
    /** @this {HTMLImageElement} */
    get() {
      const realValue = getRealValue(this);
      return !realValue && state.standIns.simulatedImages.has(this) ? valueWhenLoaded : realValue;
    },
  });
}

/** @param {MutationRecord[]} records */
function simulateLoadsOfNewImages(records) {
  for (const { addedNodes, target, attributeName } of records) {
    if (attributeName && isTag(target, "img")) {
      simulateLoad(target);
    }
    for (const node of addedNodes) {
      simulateLoadsWithin(/** @type {Element} */ (node));
    }
  }
}

/** @param {Element} node May also be a text or a comment, which has neither a name nor children. */
function simulateLoadsWithin(node) {
  if (node.localName === "img") {
    simulateLoad(node);
  } else if (node.firstElementChild) {
    for (const image of selectAll(node, "img")) {
      simulateLoad(image);
    }
  }
}

/** @param {Element} image */
function simulateLoad(image) {
  const { simulatedImages } = state.standIns;
  const source = getAttribute(image, "src") ?? getAttribute(image, "srcset");
  if (!source || LOCAL_SOURCE.test(source) || simulatedImages.get(image) === source) {
    return;
  }
  simulatedImages.set(image, source);
  // Not logged, because it lasts only as long as the wait for DOMContentLoaded.
  const endWait = beginWait({ what: null, timeoutMs: TIMEOUT_MS.image });
  // A real image takes long enough for the page's scripts to have added their handlers.
  const handlersAdded = then(documentParsed, nextTurn);
  then(handlersAdded, () => {
    dispatch(image, new Event("load"));
    endWait();
  });
}

module.exports = { simulateImageLoads, simulateLoadsOfNewImages };
