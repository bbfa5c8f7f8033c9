// Notices a page that has changed the builtins which libraries commonly patch. Checking all would take too long.

const { getOwnPropertyDescriptor, getProperty, keys, ownKeys } = require("natives");

/** Each counts with its prototype. */
const CLASSES = `Array Date Document Element Event EventTarget Function History HTMLAnchorElement HTMLElement
  HTMLImageElement HTMLScriptElement Node NodeList Number Object Promise Request Response Storage String URL
  XMLHttpRequest`.split(/\s+/);
const INSTANCES = ["console", "history", "JSON", "Math", "navigator"];

/** @typedef {{ owner: object, key: string | symbol, descriptor: PropertyDescriptor | undefined }} Property */

class Builtins {
  /** @type {Property[]} */
  properties = [];
  /** @type {{ owner: object, count: number }[]} */
  keyCounts = [];

  /** Takes them down as they are now. */
  constructor() {
    const classes = CLASSES.map((name) => getProperty(window, name));
    const instances = INSTANCES.map((name) => getProperty(window, name));
    for (const owner of [...classes, ...classes.map(({ prototype }) => prototype), ...instances]) {
      const names = ownKeys(owner);
      this.keyCounts.push({ owner, count: names.length });
      this.note(owner, names);
    }
    this.note(window, [...keys(window), ...CLASSES, ...INSTANCES]);
  }

  /**
   * @param {object} owner
   * @param {(string | symbol)[]} names
   */
  note(owner, names) {
    for (const key of names) {
      this.properties.push({ owner, key, descriptor: getOwnPropertyDescriptor(owner, key) });
    }
  }

  haveChanged() {
    const hasNewKeys = this.keyCounts.some(({ owner, count }) => ownKeys(owner).length !== count);
    return hasNewKeys || this.properties.some(hasChanged);
  }
}

/** @param {Property} property */
function hasChanged({ owner, key, descriptor }) {
  const now = getOwnPropertyDescriptor(owner, key);
  // NaN is the value of a builtin, and differs from itself.
  const hasOtherValue = now?.value !== descriptor?.value && typeof descriptor?.value !== "number";
  return hasOtherValue || now?.get !== descriptor?.get || now?.set !== descriptor?.set;
}

module.exports = { Builtins };
