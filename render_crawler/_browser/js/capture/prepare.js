// Readies the page for a screenshot or PDF.

const { isConsentBanner } = require("dom/consent-banners");
const { isTag } = require("dom/elements");
const { forEachElement } = require("dom/walk");
const { nextRealFrame } = require("rendering/frames");
const { TIMEOUT_MS, beginWait, endOnEvent } = require("waiting/pending");
const { settle } = require("waiting/readiness");

/** Hides cookie banners, loads lazy images and goes back to the top. */
async function prepareCapture() {
  /** @type {HTMLImageElement[]} */
  const images = [];
  forEachElement((element) => {
    if (isTag(element, "img")) {
      element.loading = "eager";
      images.push(element);
    } else if (isConsentBanner(element)) {
      const banner = /** @type {HTMLElement} */ (element);
      banner.style.setProperty("display", "none", "important");
    }
  });
  window.scrollTo({ top: 0, behavior: "instant" });
  for (const image of images) {
    if (!image.complete) {
      const endWait = beginWait({ what: `the image ${image.src}`, timeoutMs: TIMEOUT_MS.request });
      endOnEvent(image, ["load", "error"], endWait);
    }
  }
  await nextRealFrame();
  return settle();
}

module.exports = { prepareCapture };
