// With images switched off, the browser never tells a page that one has loaded, and some apps wait for that.
// So the page is told that each has. Where its scripts care, the image is then asked for, to see if that was true.

const config = require("config");
const { isTag } = require("dom/elements");
const {
  Event,
  Promise,
  apply,
  defineProperty,
  dispatch,
  getAttribute,
  isReallyComplete,
  listen,
  selectAll,
  then,
  unboundGetter,
  unboundSetter,
} = require("natives");
const { Doubt, noteLastingDoubt } = require("stand-ins/doubts");
const { checkImage } = require("stand-ins/image-downloads");
const { handles, hasListener } = require("stand-ins/handlers");
const { addsContent, isLazyLoaded, isWatched, watchesOtherImage } = require("stand-ins/watched-images");
const { state } = require("state");
const { resolveUrl } = require("urls");
const { nextTurn, sleep } = require("waiting/event-loop");
const { TIMEOUT_MS, beginWait, endOnEvent } = require("waiting/pending");

/** @import { PageWindow } from "patching" */

// The browser loads these even with images off.
const INLINE_SOURCE = /^\s*data:/i;
const FIRST_CANDIDATE = /(?<!\S)\S*[^\s,]/;
/** A lazy loader looks at an image a frame after it set the source, and reads its size if it has loaded by then. */
const LAZY_LOAD_MS = 40;

/** @param {PageWindow} win */
function simulateImageLoads(win) {
  const { prototype } = win.HTMLImageElement;
  simulateLoadOnSet(prototype, "src");
  simulateLoadOnSet(prototype, "srcset");
  prototype.setAttribute = function (name, value) {
    apply(win.Element.prototype.setAttribute, this, [name, value]);
    if (name === "src" || name === "srcset") {
      simulateLoad(this);
    }
  };

  const getRealSource = unboundGetter(prototype, "currentSrc");
  defineProperty(prototype, "currentSrc", {
    /** @this {HTMLImageElement} */
    get() {
      return simulatedUrlOf(this) ?? getRealSource(this);
    },
  });
  defineProperty(prototype, "complete", {
    /** @this {HTMLImageElement} */
    get() {
      const url = simulatedUrlOf(this);
      // A page that is told yes does not add the handlers that it would otherwise.
      if (url && !isLazyLoaded(this)) {
        checkImage(url);
      }
      return url !== null || isReallyComplete(this);
    },
  });
  prototype.decode = decode;
  noteLastingDoubt(Doubt.OTHER_IMAGE, watchesOtherImage);
}

function watchParsing() {
  state.standIns.documentParsed = new Promise((resolve) => {
    // That event may be over, or never come if parsing is broken off.
    const resolveIfComplete = () => document.readyState === "complete" && resolve(null);
    listen(document, "DOMContentLoaded", resolve);
    listen(document, "readystatechange", resolveIfComplete);
    resolveIfComplete();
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
 * The real one waits for a frame, which a hidden tab does not render.
 * @this {HTMLImageElement}
 */
async function decode() {
  simulateLoad(this);
  const simulated = state.standIns.simulatedImages.get(this);
  if (simulated) {
    simulated.hasLoaded = true;
    checkImage(urlOf(this, simulated.source));
    return;
  }
  if (!isReallyComplete(this)) {
    await new Promise((resolve) => {
      endOnEvent(this, ["load", "error"], () => resolve(null));
    });
  }
  if (isReallyComplete(this) && this.naturalWidth === 0) {
    throw new DOMException("The source image cannot be decoded.", "EncodingError");
  }
}

/**
 * @param {unknown} image Anything that a page may draw.
 * @returns {string | null} Null unless it is an image that the page has been told has loaded.
 */
function simulatedUrlOf(image) {
  const element = /** @type {Element} */ (image);
  const simulated = state.standIns.simulatedImages.get(element);
  return simulated?.hasLoaded ? urlOf(element, simulated.source) : null;
}

/**
 * @param {Element} image
 * @param {string} source
 */
function urlOf(image, source) {
  return resolveUrl(source, image.baseURI)?.href ?? source;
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
  if (isTag(node, "img")) {
    simulateLoad(node);
  } else if (node.firstElementChild) {
    for (const image of selectAll(node, "img")) {
      simulateLoad(/** @type {HTMLImageElement} */ (image));
    }
  }
}

/**
 * The image may be one that was made from markup and is in no document. Or it may seem loaded already, where a real
 * one would still be on its way.
 * @param {HTMLImageElement} image
 */
function onImageListener(image) {
  const url = simulatedUrlOf(image);
  if (!url) {
    simulateLoad(image);
  } else if (!isLazyLoaded(image) && hasListener(image, "error")) {
    checkImage(url);
  }
}

/** @param {HTMLImageElement} image */
function simulateLoad(image) {
  // Nothing loads in a template, or in a document that a script has parsed.
  if (!image.ownerDocument.defaultView) {
    return;
  }
  const { simulatedImages } = state.standIns;
  const source = writtenSourceOf(image);
  // Lazy loading needs a frame, which a hidden tab does not render.
  if (!source || (INLINE_SOURCE.test(source) && image.loading !== "lazy")) {
    simulatedImages.delete(image);
    waitForInlineImage(image, source);
    return;
  }
  if (simulatedImages.get(image)?.source === source) {
    return;
  }
  const isLazy = isLazyLoaded(image);
  // Any other may be read before the event, as an image from the cache can be.
  const simulated = { source, hasLoaded: !isLazy };
  simulatedImages.set(image, simulated);
  // Not logged, because it lasts only as long as the wait for DOMContentLoaded.
  const endWait = beginWait({ what: null, timeoutMs: TIMEOUT_MS.image });
  // A real image takes long enough for the page's scripts to have added their handlers.
  const handlersAdded = then(state.standIns.documentParsed, () =>
    isLazy && handles(image, "load") ? sleep(LAZY_LOAD_MS) : nextTurn(),
  );
  then(handlersAdded, () => {
    if (simulatedImages.get(image) === simulated) {
      simulated.hasLoaded = true;
      reportLoad(image, urlOf(image, source));
    }
    endWait();
  });
}

/**
 * The browser does not say which of several sources it would take. They are usually one picture, there or not there.
 * @param {HTMLImageElement} image
 */
function writtenSourceOf(image) {
  const source = getAttribute(image, "src");
  if (source && !INLINE_SOURCE.test(source)) {
    return source;
  }
  return getAttribute(image, "srcset")?.match(FIRST_CANDIDATE)?.[0] ?? source;
}

/**
 * @param {HTMLImageElement} image
 * @param {string | null} source
 */
function waitForInlineImage(image, source) {
  if (source && !isReallyComplete(image)) {
    endOnEvent(image, ["load", "error"], beginWait({ what: "an inline image", timeoutMs: TIMEOUT_MS.portMessage }));
  }
}

/**
 * @param {HTMLImageElement} image
 * @param {string} url
 */
function reportLoad(image, url) {
  // Before the event, since a handler may remove itself.
  if (isWatched(image, url)) {
    checkImage(url);
  }
  if (config.imagesAreStubbed) {
    return;
  }
  const sendEvent = () => dispatch(image, new Event("load"));
  if (!isLazyLoaded(image) || !handles(image, "load")) {
    sendEvent();
  } else if (addsContent(sendEvent)) {
    // An ordinary lazy loader only changes classes and styles.
    checkImage(url);
  }
}

module.exports = {
  onImageListener,
  simulateImageLoads,
  simulateLoadsOfNewImages,
  simulateLoadsWithin,
  simulatedUrlOf,
  watchParsing,
};
