// Notices changes to the document, its shadow roots and its frames.

const { pageNow } = require("clock/timer");
const config = require("config");
const { isFrame } = require("dom/elements");
const { noteRemoved } = require("dom/removed-widgets");
const { removeSpeculationRules } = require("guards/speculation-rules");
const { MutationObserver, apply, listen, selectAll } = require("natives");
const { wrapMethod } = require("patching");
const { simulateLoadsOfNewImages, simulateLoadsWithin } = require("stand-ins/images");
const { state } = require("state");
const { noteStir } = require("waiting/pending");

/** @import { PageWindow } from "patching" */

/** A framework may show what a timer has set only a little later. */
const RENDER_LAG_MS = 100;
const MAX_CHANGED_HREFS = 2000;

const observer = new MutationObserver((records) => {
  noteStir();
  noteTimeOfChange(records);
  if (records.every(({ type }) => type === "characterData")) {
    return;
  }
  state.dom.changes++;
  for (const record of records) {
    removeSpeculationRules(record.addedNodes);
    noteChangedHref(record);
    noteRemoved(record.removedNodes);
  }
  if (config.imagesAreOff) {
    simulateLoadsOfNewImages(records);
  }
});

/** @param {MutationRecord} record */
function noteChangedHref({ attributeName, oldValue, target }) {
  const { changedHrefs } = state.view;
  if (attributeName === "href" && oldValue && changedHrefs.size < MAX_CHANGED_HREFS) {
    changedHrefs.set(oldValue, /** @type {Element} */ (target));
  }
}

/** @param {MutationRecord[]} records */
function noteTimeOfChange(records) {
  const { dom, clock } = state;
  dom.changedAt = pageNow();
  if (dom.changedAt - clock.quickTimerRanAt <= RENDER_LAG_MS && records.some(({ type }) => type !== "attributes")) {
    dom.animatedAt = dom.changedAt;
  }
}

/** @param {Document | ShadowRoot} root */
function observeChanges(root) {
  observer.observe(root, {
    childList: true,
    subtree: true,
    characterData: true,
    attributeFilter: ["href", "src"],
    attributeOldValue: true,
  });
  // A frame's new document is not observed until the next walk. The same listener is added only once.
  listen(root, "load", noteLoadOfFrame, { capture: true });
}

/** The browser may run this script only just before the page's first own, when a part of the page has been parsed. */
function noteWhatIsParsed() {
  removeSpeculationRules(selectAll(document, "script"));
  if (config.imagesAreOff && document.documentElement) {
    simulateLoadsWithin(document.documentElement);
  }
}

/** @param {Event} event */
function noteLoadOfFrame({ target }) {
  if (isFrame(/** @type {Element} */ (target))) {
    state.dom.changes++;
  }
}

/**
 * @param {Element} host
 * @param {ShadowRoot} root
 */
function addShadowRoot(host, root) {
  state.dom.shadowRoots.set(host, root);
  observeChanges(root);
}

/**
 * A closed shadow root can be had only as it is made.
 * @param {PageWindow} win
 */
function watchShadowRoots(win) {
  wrapMethod(win.Element.prototype, "attachShadow", (attachShadow) => {
    return function (...args) {
      const root = apply(attachShadow, this, args);
      addShadowRoot(this, root);
      return root;
    };
  });
}

module.exports = { addShadowRoot, noteWhatIsParsed, observeChanges, watchShadowRoots };
