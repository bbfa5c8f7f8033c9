// Runs a function of --eval, and turns its result into JSON.

const config = require("config");
const { Map, Set, String, fromEntries, isArray, stringify } = require("natives");

/**
 * @param {unknown} userFunction
 * @returns {Promise<{ json: string } | { error: string }>}
 */
async function runUserScript(userFunction) {
  if (typeof userFunction !== "function") {
    return { error: "the file must hold one function, such as () => document.title" };
  }
  try {
    const json = stringify((await userFunction()) ?? null, asJsonValue) ?? "null";
    if (json.length > config.maxResultLength) {
      return { error: `its result is over ${config.maxResultLength.toLocaleString("en")} characters` };
    }
    return { json };
  } catch (error) {
    return { error: describe(error).toWellFormed() };
  }
}

/**
 * JSON would have an empty object for most of these, which looks like a result.
 * @this {Record<string, unknown>}
 * @param {string} key
 * @param {unknown} value
 */
function asJsonValue(key, value) {
  // Old libraries give arrays a toJSON that makes them text.
  if (isArray(this[key])) {
    return this[key];
  }
  if (value instanceof Set) {
    return [...value];
  }
  if (value instanceof Map) {
    return fromEntries(value);
  }
  if (value instanceof Node) {
    throw new TypeError("the result holds a DOM node; return its textContent or an attribute instead");
  }
  return value;
}

/** @param {unknown} error Anything can be thrown. */
function describe(error) {
  try {
    const text = String(error);
    return text === "[object Object]" ? stringify(error) : text;
  } catch {
    return "it threw something that has no text";
  }
}

module.exports = { runUserScript };
