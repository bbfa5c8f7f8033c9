// The part of the state that the modules in stand-ins/ keep.

const { Map, Promise, Set, WeakMap, WeakSet } = require("natives");

/** What lasts for one page view. */
class ViewStandIns {
  /** @type {Set<string>} */
  doubts = new Set();
  /** @type {Map<string, HTMLImageElement | null>} A real copy of each image that was read, by URL. Null if none. */
  imageCopies = new Map();
  /** How long the page has been held up to download those copies. */
  blockedMs = 0;
  /** @type {Set<string>} The URLs of the images that have been asked for, to see whether they load. */
  checkedImages = new Set();
  imageChecksUnderWay = 0;
  /** @type {WeakSet<Element>} The elements around images whose height the page has read. */
  measuredWrappers = new WeakSet();
}

class StandIns {
  /** @type {WeakMap<object, ViewStandIns>} By page view. */
  views = new WeakMap();
  /** @type {Map<string, () => boolean>} Doubts that last for the document, each with its test for when that is read. */
  lastingDoubts = new Map();

  /** @type {Promise<unknown>} No image is said to have loaded before this. */
  documentParsed = Promise.resolve();
  /** @type {WeakMap<object, { source: string, hasLoaded: boolean }>} The images that the page is told have loaded. */
  simulatedImages = new WeakMap();
  /** @type {WeakSet<object>} The prototypes of the canvas contexts that are given real images. */
  patchedContexts = new WeakSet();
  /** @type {WeakSet<object>} */
  watchedMedia = new WeakSet();

  /** @type {WeakMap<EventTarget, Set<string>>} Which of the events about loading the page listens to on an element. */
  listenedTypes = new WeakMap();
  /** @type {Map<EventTarget, EventTarget>} For each target that captures errors, the node that it hears them in. */
  errorCapturers = new Map();

  /** @type {Set<Element>} */
  foreignFrames = new Set();
  /** @type {WeakSet<Element>} The frames whose window the page has asked for. */
  addressedFrames = new WeakSet();
}

module.exports = { StandIns, ViewStandIns };
