// Takes the data out of the file. data/blocks.py puts it in.

/**
 * @param {string} name
 * @returns {Promise<any>}
 */
async function readJsonBlock(name) {
  const block = /** @type {HTMLScriptElement} */ (document.getElementById(`data-${name}`));
  if (block.type === "application/json") {
    return JSON.parse(block.text);
  }
  const compressed = new Blob([bytesOf(block.text)]).stream();
  return new Response(compressed.pipeThrough(new DecompressionStream("gzip"))).json();
}

/**
 * A data URL, or null if the report does not hold that picture.
 * @param {string} name
 */
function readPictureBlock(name) {
  const block = /** @type {HTMLScriptElement | null} */ (document.getElementById(`data-${name}`));
  return block && `data:${block.type};base64,${block.text}`;
}

/** @param {string} base64 */
function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  // A callback for each byte would take ten times as long.
  for (let position = 0; position < text.length; position += 1) {
    bytes[position] = text.charCodeAt(position);
  }
  return bytes;
}

module.exports = { readJsonBlock, readPictureBlock };
