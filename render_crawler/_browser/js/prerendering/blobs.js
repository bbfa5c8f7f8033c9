// A `blob:` address dies with its page, so what it stands for must become a file.

const { Promise, apply, listen } = require("natives");
const { wrapMethod } = require("patching");
const { state } = require("state");

const { Blob, FileReader } = window;

const MAX_BYTES = 5 * 1024 * 1024;
/** A picture that a script has put together often has no type. */
const SHOWN_TYPE = /^(image\/|font\/|text\/css|application\/(octet-stream|font|x-font)|$)/;
const ADDRESS = /blob:https?:\/\/[^/\s]+\/[\da-f-]{36}/g;

function watchBlobs() {
  wrapMethod(window.URL, "createObjectURL", (createObjectURL) => {
    return function (source) {
      const address = apply(createObjectURL, this, [source]);
      if (source instanceof Blob && source.size <= MAX_BYTES && SHOWN_TYPE.test(source.type)) {
        state.prerendering.blobs.set(address, source);
      }
      return address;
    };
  });
}

/**
 * The pictures, fonts and style sheets that the text names.
 * @param {string} text
 */
async function blobsNamedIn(text) {
  const named = text.match(ADDRESS) ?? /** @type {string[]} */ ([]);
  const files = [];
  for (const [address, blob] of state.prerendering.blobs) {
    if (named.includes(address)) {
      files.push({ address, mediaType: blob.type, body: await inBase64(blob) });
    }
  }
  return files;
}

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function inBase64(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    listen(reader, "loadend", () => {
      const dataUrl = /** @type {string | null} */ (reader.result) ?? "";
      resolve(dataUrl.slice(dataUrl.lastIndexOf(",") + 1));
    });
    reader.readAsDataURL(blob);
  });
}

module.exports = { blobsNamedIn, watchBlobs };
