// What a page leaves in its window for the next one, if the document is rewritten instead of replaced.

const { Set, deleteProperty, getOwnPropertyDescriptor, getProperty, ownKeys, selectAll, trySet } = require("natives");
const { watchConstructor, watchMethod } = require("patching");
const { Builtins } = require("rewriting/builtins");
const { reportDoubts } = require("stand-ins/doubts");
const { reachableWindows, state } = require("state");

/** A module runs only once in a window, and a policy cannot be taken back. */
const LASTING_ELEMENTS = `script[type=module i], script[type=importmap i], link[rel~=modulepreload i],
  meta[http-equiv=content-security-policy i], meta[name=referrer i]`;
/** The browser keeps the timings of so many requests, and drops later ones. */
const MAX_TIMINGS = 250;

/** Python has this called before the page's own scripts, once it means to rewrite. */
function watchLeftovers() {
  const { rewriting } = state;
  const noteLeftover = () => {
    rewriting.hasLastingLeftover = true;
  };
  watchConstructor(window, "MutationObserver", noteLeftover);
  watchMethod(window.CustomElementRegistry.prototype, "define", noteLeftover);
  rewriting.globalsBeforeScripts = new Set(ownKeys(window));
  rewriting.builtins = new Builtins();
}

/** True if nothing of the page would outlast `removeLeftovers`. Python checks for `const` and the like. */
function isRewritable() {
  const { builtins, hasLastingLeftover } = state.rewriting;
  if (!builtins || hasLastingLeftover || state.view.errors.size > 0 || hasWorkUnderWay()) {
    return false;
  }
  return (
    selectAll(document, LASTING_ELEMENTS).length === 0 &&
    !mayHaveImportedModules() &&
    !builtins.haveChanged() &&
    !hasFixedGlobals()
  );
}

function hasWorkUnderWay() {
  const { waiting, rendering } = state;
  const open = [waiting.pending, waiting.abandoned, waiting.connections, waiting.unansweredKeys];
  const observed = [rendering.intersectionTargets, rendering.resizeObservers];
  const hasInnerRoots = reachableWindows().length > 1 || rendering.roots.length > 1;
  return [...open, ...observed].some(({ size }) => size > 0) || hasInnerRoots || reportDoubts().length > 0;
}

/** `import()` cannot be watched, but it shows as a request for a script that no element names. */
function mayHaveImportedModules() {
  const timings = /** @type {PerformanceResourceTiming[]} */ (window.performance.getEntriesByType("resource"));
  const named = new Set([...selectAll(document, "script[src]")].map((script) => getProperty(script, "src")));
  return (
    timings.length >= MAX_TIMINGS ||
    timings.some(({ initiatorType, name }) => initiatorType === "script" && !named.has(name))
  );
}

function hasFixedGlobals() {
  const added = ownKeys(window).filter((name) => !state.rewriting.globalsBeforeScripts.has(name));
  return added
    .map((name) => getOwnPropertyDescriptor(window, name))
    .some((own) => !own?.configurable && !own?.writable);
}

function removeLeftovers() {
  for (const name of ownKeys(window)) {
    // What `var` or `function` has declared cannot be deleted.
    if (!state.rewriting.globalsBeforeScripts.has(name) && !deleteProperty(window, name)) {
      trySet(window, name, undefined);
    }
  }
  for (const name of ownKeys(document)) {
    deleteProperty(document, name);
  }
  trySet(window, "name", "");
  window.performance.clearResourceTimings();
}

module.exports = { isRewritable, removeLeftovers, watchLeftovers };
