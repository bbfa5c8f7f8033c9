// The entry module. It runs in every frame of every page, before the page's own scripts.

const config = require("config");
const { hasElement } = require("dom/walk");
const { EXPLORING_CALLS } = require("exploring");
const { instrumentForeignFrame, instrumentTopWindow, instrumentWindow } = require("instrument");
const { Promise, defineProperty, getProperty, then } = require("natives");
const { beginPage, finishPage, readPage, scrollOrRead } = require("page");
const { goToRoute } = require("routing");
const { state } = require("state");
const { STORAGE_CALLS } = require("storage");
const { fastForwardAndSettle, settle } = require("waiting/readiness");

const capture = config.takesPictures ? require("capture/prepare") : null;
const userScripts = config.runsUserScripts ? require("user-scripts") : null;
const prerendering = config.prerenders ? require("prerendering/calls") : null;
const rewriting = config.rewrites ? require("rewriting/rewrite") : null;

/** What Python can call, by name. script_results.py has the shapes of the answers. */
const CALLS = {
  begin: beginPage,
  settle,
  fastForward: fastForwardAndSettle,
  hasElement,
  scrollOrRead,
  read: readPage,
  goToRoute,
  ...rewriting?.REWRITING_CALLS,
  ...prerendering?.PRERENDERING_CALLS,
  finish: finishPage,
  ...EXPLORING_CALLS,
  ...STORAGE_CALLS,
  prepareCapture: capture?.prepareCapture,
  runUserScript: userScripts?.runUserScript,
  resume: () => state.call.result,
};

/**
 * A call that needs a real frame answers `config.wantsFrame`, and one that needs real input says which. Python sees to
 * that and calls "resume", which answers for the interrupted call.
 * @param {keyof typeof CALLS} name
 * @param {unknown[]} args
 */
function call(name, ...args) {
  return new Promise((resolve, reject) => {
    state.call.interrupt = resolve;
    state.call.onResume?.();
    state.call.onResume = null;
    state.call.result = runCall(name, ...args);
    then(state.call.result, resolve, reject);
  });
}

/**
 * @param {keyof typeof CALLS} name
 * @param {unknown[]} args
 */
async function runCall(name, ...args) {
  const handler = /** @type {(...args: unknown[]) => unknown} */ (CALLS[name]);
  return handler(...args);
}

/** What the top window offers to Python, and to its frames. `callMeanwhile` may be used while a `call` is under way. */
const api = { call, callMeanwhile: runCall, instrumentWindow };

/** @returns {typeof api | undefined} Undefined in a frame of another origin. */
function apiOfTopWindow() {
  try {
    return getProperty(/** @type {Window} */ (window.top), config.globalName);
  } catch {
    return undefined;
  }
}

function startInFrame() {
  const topApi = apiOfTopWindow();
  if (topApi) {
    // The top window's copy of this script takes over, so that the frame shares its state and its clock.
    topApi.instrumentWindow(window);
  } else {
    instrumentForeignFrame();
  }
}

if (window !== window.top) {
  startInFrame();
} else if (location.protocol !== "about:") {
  defineProperty(window, config.globalName, { value: api });
  instrumentTopWindow();
  prerendering?.watchForPrerendering();
}
