// Downloads, as data, the few images that a page's scripts depend on. The browser itself loads none.

const config = require("config");
const { String, apply, isReallyComplete, realGetComputedStyle, realNow, unboundSetter } = require("natives");
const { Doubt, noteDoubt, noteLastingDoubt, standInsOfView } = require("stand-ins/doubts");
const { nextTurn } = require("waiting/event-loop");
const { TIMEOUT_MS, beginWait } = require("waiting/pending");

const { CSSStyleSheet, Image, XMLHttpRequest } = window;
const { open, send } = XMLHttpRequest.prototype;
const readBlob = Response.prototype.blob;
const realFetch = fetch.bind(window);
const realCreateImageBitmap = createImageBitmap.bind(window);
const setRealSource = unboundSetter(HTMLImageElement.prototype, "src");

/** Copies are downloaded one after the other. Beyond this much time for a page, plain mode is quicker. */
const MAX_BLOCKED_MS = 2000;
const SVG_TYPE = "image/svg+xml";
/** This charset gives one character for each byte, with the byte in its low half. */
const BYTES_AS_TEXT = "text/plain; charset=x-user-defined";
const LOW_BYTE = 0xff;
/** Well below the number of arguments that a call may have. */
const BYTES_PER_CHUNK = 8192;

/**
 * Finds out in the background whether an image loads. The page has been told that it does.
 * @param {string} url
 */
async function checkImage(url) {
  const standIns = standInsOfView();
  if (standIns.checkedImages.has(url)) {
    return;
  }
  standIns.checkedImages.add(url);
  standIns.imageChecksUnderWay++;
  noteLastingDoubt(Doubt.IMAGE_FAILED, () => standInsOfView().imageChecksUnderWay > 0);
  const endWait = beginWait({ what: `the image ${url}`, timeoutMs: TIMEOUT_MS.request });
  // The page may read the image right away, and its copy then answers the question.
  await nextTurn();
  if (!standIns.imageCopies.get(url) && !(await seemsToLoad(url))) {
    standIns.doubts.add(Doubt.IMAGE_FAILED);
  }
  standIns.imageChecksUnderWay--;
  endWait();
}

/** @param {string} url */
async function seemsToLoad(url) {
  try {
    const headers = { accept: config.imageAccept };
    const response = await realFetch(url, { mode: "no-cors", credentials: "include", headers });
    if (response.type === "opaque") {
      // Only Python sees what another origin has answered: observers/failed_images.py.
      return true;
    }
    const blob = await apply(readBlob, response, []);
    if (blob.type.startsWith(SVG_TYPE)) {
      return response.ok;
    }
    // A browser shows an image that comes with an error status, too.
    (await realCreateImageBitmap(blob)).close();
    return true;
  } catch {
    return false;
  }
}

/**
 * A real image with the same content. The page is held up meanwhile, since it has asked for a value.
 * @param {string} url
 * @returns {HTMLImageElement | null} Null, and a doubt, if it cannot be had.
 */
function copyOfImage(url) {
  const standIns = standInsOfView();
  if (!standIns.imageCopies.has(url) && standIns.blockedMs < MAX_BLOCKED_MS) {
    const began = realNow();
    standIns.imageCopies.set(url, downloadCopy(url));
    standIns.blockedMs += realNow() - began;
  }
  const copy = standIns.imageCopies.get(url) ?? null;
  if (!copy) {
    noteDoubt(Doubt.IMAGE_READ);
  }
  return copy;
}

/** @param {string} url */
function downloadCopy(url) {
  const request = new XMLHttpRequest();
  try {
    apply(open, request, ["GET", url, false]);
    request.setRequestHeader("accept", config.imageAccept);
    request.overrideMimeType(BYTES_AS_TEXT);
    apply(send, request, []);
  } catch {
    // There was no answer, or another origin does not let the page read it.
    return null;
  }
  // The browser tells every other format by its content.
  const type = request.getResponseHeader("content-type")?.startsWith(SVG_TYPE) ? SVG_TYPE : "image/png";
  const copy = loadAtOnce(`data:${type};base64,${toBase64(request.responseText)}`);
  return isReallyComplete(copy) && copy.naturalWidth > 0 ? copy : null;
}

/** @param {string} text */
function toBase64(text) {
  let bytes = "";
  for (let start = 0; start < text.length; start += BYTES_PER_CHUNK) {
    const codes = [];
    for (const character of text.slice(start, start + BYTES_PER_CHUNK)) {
      codes.push(character.charCodeAt(0) & LOW_BYTE);
    }
    bytes += String.fromCharCode(...codes);
  }
  return btoa(bytes);
}

/**
 * An element gets its image at once only if the document has that already. A style loads a data: URL at once.
 * @param {string} dataUrl
 */
function loadAtOnce(dataUrl) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`:root { border-image-source: url("${dataUrl}") !important }`);
  document.adoptedStyleSheets.push(sheet);
  // Reading any value has the style worked out.
  realGetComputedStyle(document.documentElement).getPropertyValue("display");
  const image = new Image();
  setRealSource(image, dataUrl);
  document.adoptedStyleSheets.pop();
  return image;
}

module.exports = { checkImage, copyOfImage };
