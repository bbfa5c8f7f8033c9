// Notes each way in which the page has leant on something that a fast tab only simulates.

const { Set } = require("natives");
const { state } = require("state");
const { ViewStandIns } = require("state/stand-ins");

/** The values are those of doubts.py. */
const Doubt = /** @type {const} */ ({
  SERVICE_WORKER: "it uses a service worker",
  SERVICE_WORKER_REQUEST: "a request failed that its service worker may answer",
  SHARED_WORKER: "it uses a shared worker",
  FOREIGN_FRAME: "it listens to a frame from another origin",
  IMAGE_FAILED: "it watches an image that may not load",
  IMAGE_READ: "it reads the size or the pixels of an image",
  IMAGE_VARIANT: "it reads an image that comes in several sizes",
  IMAGE_LAYOUT: "it measures an image that has no set size",
  IMAGE_WRAPPER: "it measures an element around an image that has no set size",
  OTHER_IMAGE: "it waits for an image outside an img element",
  MEDIA: "it follows a video or a sound",
  FONT: "it waits for a font",
  AD_SCRIPT: "it fails without an ad network's script",
});

/** @typedef {(typeof Doubt)[keyof typeof Doubt]} DoubtValue */

function standInsOfView() {
  const { views } = state.standIns;
  const standIns = views.get(state.view) ?? new ViewStandIns();
  views.set(state.view, standIns);
  return standIns;
}

/**
 * For something that this page view did.
 * @param {DoubtValue} doubt
 */
function noteDoubt(doubt) {
  standInsOfView().doubts.add(doubt);
}

/**
 * For something that the app did once, and that its later views may depend on too.
 * @param {DoubtValue} doubt
 * @param {() => boolean} applies Asked whenever a view is read.
 */
function noteLastingDoubt(doubt, applies = () => true) {
  state.standIns.lastingDoubts.set(doubt, applies);
}

function reportDoubts() {
  const doubts = new Set(standInsOfView().doubts);
  for (const [doubt, applies] of state.standIns.lastingDoubts) {
    if (applies()) {
      doubts.add(doubt);
    }
  }
  return [...doubts];
}

module.exports = { Doubt, noteDoubt, noteLastingDoubt, reportDoubts, standInsOfView };
