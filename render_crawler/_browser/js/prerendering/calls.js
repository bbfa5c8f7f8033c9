// What `render-crawl prerender` asks of a page. _model/prerendering.py explains the answers.

const { setClockStopped } = require("clock/stopping");
const { serializePage } = require("dom/html");
const { watchBlobs } = require("prerendering/blobs");
const { recordConsoleErrors } = require("prerendering/console-errors");
const { copyPage } = require("prerendering/copy");
const { errorMarks } = require("prerendering/error-marks");
const { followLink } = require("prerendering/follow-link");
const { takeInventory, watchListenedTypes } = require("prerendering/inventory");
const { runForOneFrame, untilReactionEnds } = require("prerendering/ordered-responses");
const { seedRandom } = require("prerendering/seeded-random");
const { watchStyleSheets } = require("prerendering/style-rules");
const { watchReadsOfVisitor } = require("prerendering/visitor-reads");
const { state } = require("state");

function watchForPrerendering() {
  watchBlobs();
  watchListenedTypes();
  watchStyleSheets();
  watchReadsOfVisitor();
  recordConsoleErrors();
}

function describeApp() {
  const { consoleErrors, moveMayDependOnVisitor } = state.prerendering;
  return {
    ...takeInventory(),
    consoleErrors: [...consoleErrors],
    errorMarks: errorMarks(),
    declaredStatus: declaredStatus(),
    moveMayDependOnVisitor: moveMayDependOnVisitor ?? true,
  };
}

function declaredStatus() {
  const content = document.querySelector("meta[name=prerender-status-code]")?.getAttribute("content") ?? "";
  return /^\d{3}$/.test(content) ? parseInt(content) : null;
}

const PRERENDERING_CALLS = {
  seedRandom,
  setClockStopped,
  runForOneFrame,
  untilReactionEnds,
  describeApp,
  copyPage,
  followLink,
  currentHtml: () => serializePage().html,
};

module.exports = { PRERENDERING_CALLS, watchForPrerendering };
