// What `render-crawl prerender` asks of a page. _model/prerendering.py explains the answers.

const { serializePage } = require("dom/html");
const { watchBlobs } = require("prerendering/blobs");
const { recordConsoleErrors } = require("prerendering/console-errors");
const { copyPage } = require("prerendering/copy");
const { countElements } = require("prerendering/element-counts");
const { followLink } = require("prerendering/follow-link");
const { seedRandom } = require("prerendering/seeded-random");
const { watchStyleSheets } = require("prerendering/style-rules");
const { watchReadsOfVisitor } = require("prerendering/visitor-reads");
const { state } = require("state");

function watchForPrerendering() {
  watchBlobs();
  watchStyleSheets();
  watchReadsOfVisitor();
  recordConsoleErrors();
}

function describeApp() {
  const { consoleErrors, moveMayDependOnVisitor } = state.prerendering;
  return {
    ...countElements(),
    consoleErrors: [...consoleErrors],
    moveMayDependOnVisitor: moveMayDependOnVisitor ?? true,
  };
}

const PRERENDERING_CALLS = {
  seedRandom,
  describeApp,
  copyPage,
  followLink,
  currentHtml: () => serializePage().html,
};

module.exports = { PRERENDERING_CALLS, watchForPrerendering };
