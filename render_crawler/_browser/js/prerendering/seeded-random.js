// Makes chance repeatable, so that ids and shuffled lists come out the same each time that a build is prerendered.

const { Math } = require("natives");
const { wrapMethod } = require("patching");

const BYTE_VALUES = 256;
const HEXADECIMAL = 16;

/**
 * Python calls it before the page's scripts run.
 * @param {number} seed
 */
function seedRandom(seed) {
  const random = generatorFrom(seed);
  const randomBelow = (/** @type {number} */ limit) => Math.floor(random() * limit);
  Math.random = random;
  wrapMethod(Crypto.prototype, "getRandomValues", () => (array) => {
    const { buffer, byteOffset, byteLength } = /** @type {ArrayBufferView} */ (array);
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    bytes.set(bytes.map(() => randomBelow(BYTE_VALUES)));
    return array;
  });
  wrapMethod(Crypto.prototype, "randomUUID", () => () => {
    return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => randomBelow(HEXADECIMAL).toString(HEXADECIMAL));
  });
}

/**
 * Counts in steps of the golden ratio, and mixes each count as the last step of MurmurHash3 does.
 * @param {number} seed
 */
function generatorFrom(seed) {
  let count = seed;
  return () => {
    count = (count + 0x9e3779b9) | 0;
    let bits = Math.imul(count ^ (count >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

module.exports = { seedRandom };
