// The part of the state that the modules in stand-ins/ keep.

const { Set, WeakMap } = require("natives");

class StandIns {
  /** @type {Set<string>} */
  doubts = new Set();
  /** @type {WeakMap<object, string>} The images that the page was told have loaded, with the source of each. */
  simulatedImages = new WeakMap();
}

module.exports = { StandIns };
