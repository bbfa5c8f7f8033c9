// Tells the images whose failure could change a page from those that only a lazy loader or a beacon listens to.

const { MutationObserver, getAttribute, selectAll, textOf } = require("natives");
const { doNothing } = require("patching");
const { handles, hasHandler, hasListener, isErrorCaptured } = require("stand-ins/handlers");

/** These do not load either, and are too rare to simulate. */
const OTHER_IMAGES = "image, input[type=image], link[as=image], object[type^=image]:not([type*=svg])";

/**
 * @param {HTMLImageElement} image
 * @param {string} url
 */
function isWatched(image, url) {
  const handlesErrors = handles(image, "error") || isErrorCaptured(image);
  if (isLazyLoaded(image)) {
    // A lazy loader listens to both events, only to learn that the image is done.
    return hasHandler(image, "error") || (handlesErrors && !hasListener(image, "load"));
  }
  return !looksLikeBeacon(image, url) && (handlesErrors || handles(image, "load"));
}

/**
 * A lazy loader copies the source from an attribute such as `data-src`.
 * @param {HTMLImageElement} image
 */
function isLazyLoaded(image) {
  const sources = [getAttribute(image, "src"), getAttribute(image, "srcset")];
  return image.getAttributeNames().some((name) => {
    return name.startsWith("data-") && sources.includes(getAttribute(image, name));
  });
}

/**
 * A beacon is never shown, has its report in the query, and takes no other way if it fails.
 * @param {HTMLImageElement} image
 * @param {string} url
 */
function looksLikeBeacon(image, url) {
  const ignoresFailure = !handles(image, "error") || (image.onerror !== null && image.onerror === image.onload);
  return !image.isConnected && url.includes("?") && ignoresFailure;
}

/**
 * Runs `action`, and says whether it put text into the page.
 * @param {() => void} action
 */
function addsContent(action) {
  const observer = new MutationObserver(doNothing);
  observer.observe(document.body ?? document, { childList: true, subtree: true });
  action();
  const added = observer.takeRecords().flatMap((record) => [...record.addedNodes]);
  observer.disconnect();
  return added.some((node) => textOf(node)?.trim());
}

function watchesOtherImage() {
  const elements = [...selectAll(document, OTHER_IMAGES)];
  return elements.some((element) => handles(element, "load") || handles(element, "error"));
}

module.exports = { addsContent, isLazyLoaded, isWatched, watchesOtherImage };
