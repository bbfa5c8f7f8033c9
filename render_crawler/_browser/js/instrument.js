// Prepares a window before its own scripts run.

const { installClock } = require("clock/install");
const config = require("config");
const { observeChanges, watchShadowRoots } = require("dom/changes");
const { watchListeners } = require("dom/listeners");
const { recordErrors } = require("errors");
const { answerDialogs } = require("guards/dialogs");
const { guardForms } = require("guards/forms");
const { disableHistoryTraversal, guardNavigation } = require("guards/navigation");
const { guardPopups } = require("guards/popups");
const { disableSharedWorkers, fakeServiceWorkers } = require("guards/workers");
const { watchAnimations } = require("rendering/animations");
const { simulateImageLoads } = require("rendering/images");
const { watchIntersectionObservers } = require("rendering/intersection-observers");
const { watchResizeObservers } = require("rendering/resize-observers");
const { pretendToBeVisible, skipPainting } = require("rendering/visibility");
const { state } = require("state");
const { restoreLocalStorage, watchCookieWrites } = require("storage");
const { waitForBrowserApis, waitForLoadEvents } = require("waiting/browser-apis");
const { waitForMessages } = require("waiting/messages");
const { waitForRequests } = require("waiting/requests");

/** @import { PageWindow } from "patching" */

/** @param {PageWindow} win */
function instrumentWindow(win) {
  // A frame's first real document can take over the builtins of the empty one before it, which are patched already.
  if (!state.instrumentedRealms.has(win.Object)) {
    state.instrumentedRealms.add(win.Object);
    state.windows.add(win);
    patchBuiltins(win);
  }
  waitForLoadEvents(win);
}

/** @param {PageWindow} win */
function patchBuiltins(win) {
  installClock(win);

  waitForRequests(win);
  waitForMessages(win);
  waitForBrowserApis(win);

  watchCookieWrites(win);
  watchListeners(win);
  watchShadowRoots(win);

  pretendToBeVisible(win);
  watchAnimations(win);
  watchIntersectionObservers(win);
  watchResizeObservers(win);
  if (config.imagesAreOff) {
    simulateImageLoads(win);
  }

  answerDialogs(win);
  guardPopups(win);
  guardForms(win);
  disableHistoryTraversal(win);
  disableSharedWorkers(win);
  fakeServiceWorkers(win);
}

function instrumentTopWindow() {
  instrumentWindow(window);
  guardNavigation();
  recordErrors();
  observeChanges(document);
  if (!config.takesPictures) {
    skipPainting();
  }
  restoreLocalStorage();
}

module.exports = { instrumentTopWindow, instrumentWindow };
