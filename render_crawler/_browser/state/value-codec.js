// Turns the values that IndexedDB holds into JSON and back, in the notation of Playwright's state files.

/* exported valueCodec */

/** @type {Record<string, new (buffer: ArrayBuffer) => ArrayBufferView>} */
const TYPED_ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};
/** @type {Record<string, unknown>} */
const SPECIAL_VALUES = { undefined, null: null, NaN, Infinity, "-Infinity": -Infinity, "-0": -0 };

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {string} text */
function bufferOf(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer;
}

/**
 * Throws for what has no notation.
 * @param {unknown} value
 * @param {Map<object, number>} numbers Each collection is numbered from 1, so that it can be referred to again.
 * @returns {Promise<unknown>}
 */
async function encode(value, numbers = new Map()) {
  const special = Object.keys(SPECIAL_VALUES).find((name) => Object.is(SPECIAL_VALUES[name], value));
  if (special) {
    return { v: special };
  }
  if (typeof value === "bigint") {
    return { bi: String(value) };
  }
  if (typeof value !== "object" || value === null) {
    return value;
  }
  if (numbers.has(value)) {
    return { ref: numbers.get(value) };
  }
  const tagAndMembers = membersOf(value);
  if (!tagAndMembers) {
    return encodeLeaf(value);
  }
  numbers.set(value, numbers.size + 1);
  const encoded = [];
  for (const member of tagAndMembers) {
    encoded.push(await encode(member, numbers));
  }
  return encoded;
}

/**
 * The letter for its kind, and then its members. Null if it is no collection.
 * @param {object} value
 */
function membersOf(value) {
  if (Array.isArray(value)) {
    return ["a", ...value];
  }
  if (value instanceof Set) {
    return ["s", ...value];
  }
  if (value instanceof Map) {
    return ["m", ...[...value].flat()];
  }
  return Object.getPrototypeOf(value) === Object.prototype ? ["o", ...Object.entries(value).flat()] : null;
}

/** @param {object} value */
async function encodeLeaf(value) {
  if (value instanceof Date) {
    return { d: value.toJSON() };
  }
  if (value instanceof RegExp) {
    return { r: { p: value.source, f: value.flags } };
  }
  if (value instanceof ArrayBuffer) {
    return { ab: { b: toBase64(new Uint8Array(value)) } };
  }
  if (value instanceof Blob) {
    return { blob: { b: toBase64(new Uint8Array(await value.arrayBuffer())), type: value.type } };
  }
  const kind = Object.keys(TYPED_ARRAYS).find((name) => value instanceof TYPED_ARRAYS[name]);
  if (kind && ArrayBuffer.isView(value)) {
    return { ta: { k: kind, b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) } };
  }
  throw new TypeError("This kind of value cannot be saved.");
}

/**
 * @param {any} encoded
 * @param {unknown[]} collections In the order of their numbers.
 * @returns {any}
 */
function decode(encoded, collections = []) {
  if (typeof encoded !== "object" || encoded === null) {
    return encoded;
  }
  if (Array.isArray(encoded)) {
    return decodeCollection(encoded, collections);
  }
  // Older versions of Playwright write arrays and objects in these two ways.
  if (encoded.a) {
    return decodeCollection(["a", ...encoded.a], collections);
  }
  if (encoded.o) {
    const members = /** @type {{ k: string, v: unknown }[]} */ (encoded.o).flatMap((entry) => [entry.k, entry.v]);
    return decodeCollection(["o", ...members], collections);
  }
  return "ref" in encoded ? collections[encoded.ref - 1] : decodeLeaf(encoded);
}

/**
 * @param {unknown[]} tagAndMembers
 * @param {unknown[]} collections
 */
function decodeCollection([tag, ...members], collections) {
  /** @type {Record<string, any>} */
  const emptyByTag = { a: [], s: new Set(), m: new Map(), o: {} };
  const collection = emptyByTag[String(tag)];
  // It is numbered before it is filled, since a member may refer to it.
  collections.push(collection);
  const values = members.map((member) => decode(member, collections));
  for (const [position, value] of values.entries()) {
    const followsItsKey = position % 2 === 1;
    if (tag === "a") {
      collection.push(value);
    } else if (tag === "s") {
      collection.add(value);
    } else if (followsItsKey && tag === "m") {
      collection.set(values[position - 1], value);
    } else if (followsItsKey) {
      collection[values[position - 1]] = value;
    }
  }
  return collection;
}

/** @param {Record<string, any>} encoded */
function decodeLeaf(encoded) {
  const [[tag, content]] = Object.entries(encoded);
  switch (tag) {
    case "v":
      return SPECIAL_VALUES[content];
    case "bi":
      return BigInt(content);
    case "d":
      return new Date(content);
    case "r":
      return new RegExp(content.p, content.f);
    case "e":
      return new Error(content.m);
    case "ab":
      return bufferOf(content.b);
    case "ta":
      return new TYPED_ARRAYS[content.k](bufferOf(content.b));
    case "blob":
      return new Blob([bufferOf(content.b)], { type: content.type });
    default:
      return content;
  }
}

const valueCodec = { encode, decode };
