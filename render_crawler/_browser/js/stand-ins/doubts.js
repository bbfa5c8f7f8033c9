// Notes each way in which the page has leant on something that a fast tab only simulates.

const { state } = require("state");

/** The values are those of doubts.py. */
const Doubt = /** @type {const} */ ({
  SERVICE_WORKER: "it uses a service worker",
  FOREIGN_FRAME: "it listens to a frame from another origin",
});

/** @param {(typeof Doubt)[keyof typeof Doubt]} doubt */
function noteDoubt(doubt) {
  state.standIns.doubts.add(doubt);
}

function reportDoubts() {
  return [...state.standIns.doubts];
}

module.exports = { Doubt, noteDoubt, reportDoubts };
