// Prepares a window before its own scripts run.

const { recordCaughtErrors } = require("caught-errors");
const { installClock } = require("clock/install");
const config = require("config");
const { noteWhatIsParsed, observeChanges, watchShadowRoots } = require("dom/changes");
const { watchListeners } = require("dom/listeners");
const { recordErrors } = require("errors");
const { answerDialogs } = require("guards/dialogs");
const { guardForms } = require("guards/forms");
const { disableHistoryTraversal, guardNavigation } = require("guards/navigation");
const { answerPermissionRequests } = require("guards/permissions");
const { guardPopups } = require("guards/popups");
const { refuseSockets } = require("guards/refused-sockets");
const { guardSockets } = require("guards/sockets");
const { defineProperty, trySet } = require("natives");
const { watchAnimations } = require("rendering/animations");
const { watchIntersectionObservers } = require("rendering/intersection-observers");
const { watchResizeObservers } = require("rendering/resize-observers");
const { pretendToBeVisible, skipPainting } = require("rendering/visibility");
const { watchFrameLoads } = require("stand-ins/frames");
const { watchParsing } = require("stand-ins/images");
const { installStandIns, tellStandInsOfListener } = require("stand-ins/install");
const { simulatePainting } = require("stand-ins/painting");
const { state } = require("state");
const { watchStorage } = require("storage");
const { waitForBrowserApis, waitForLoadEvents } = require("waiting/browser-apis");
const { waitForMedia } = require("waiting/media");
const { waitForMessages } = require("waiting/messages");
const { waitForRequests } = require("waiting/requests");

const clicking = config.clicks ? require("clicking/handlers") : null;

/** @import { AddedListener } from "dom/listeners" */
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
  if (!config.plain) {
    watchFrameLoads(win.document);
  }
}

/** @param {PageWindow} win */
function patchBuiltins(win) {
  installClock(win);

  waitForRequests(win);
  waitForMessages(win);
  waitForBrowserApis(win);
  waitForMedia(win);

  // The browser's own override of this is lost when a tab moves to another process.
  defineProperty(win.Navigator.prototype, "platform", { get: () => config.platform });

  watchStorage(win);
  watchListeners(win, onListenerAdded);
  watchShadowRoots(win);

  if (!config.plain) {
    pretendToBeVisible(win);
    installStandIns(win);
  }
  watchAnimations(win);
  watchIntersectionObservers(win);
  watchResizeObservers(win);

  answerDialogs(win);
  answerPermissionRequests(win);
  guardPopups(win);
  guardForms(win);
  guardSockets(win);
  refuseSockets(win);
  disableHistoryTraversal(win);
}

/** @param {AddedListener} added */
function onListenerAdded(added) {
  if (!config.plain) {
    tellStandInsOfListener(added);
  }
  clicking?.noteGestureListener(added);
}

function instrumentTopWindow() {
  watchTopDocument();
  guardNavigation();
  recordErrors();
  recordCaughtErrors();
  noteWhatIsParsed();
  if (!config.takesPictures && !config.plain) {
    simulatePainting();
  }
}

/** Also called for a document that is written into the window later. */
function watchTopDocument() {
  watchParsing();
  instrumentWindow(window);
  observeChanges(document);
  if (!config.takesPictures && !config.plain) {
    skipPainting();
  }
}

function instrumentForeignFrame() {
  for (const name of ["alert", "confirm", "prompt", "open"]) {
    trySet(window, name, () => null);
  }
  guardSockets(window);
  refuseSockets(window);
}

module.exports = { instrumentForeignFrame, instrumentTopWindow, instrumentWindow, watchTopDocument };
