// The calls for --click. Which controls to try, and in what order, is decided in Python.

const { Action } = require("clicking/actions");
const { listControls } = require("clicking/control-list");
const { isolateStorage } = require("clicking/isolate-storage");
const { click, hover } = require("clicking/mouse");
const { markRepeatingTimersEndless } = require("clock/fast-forward");
const { addCurrentLinks, collectLinks, currentLinks, linkRows } = require("dom/links");
const { Event, Map, dispatch, matches } = require("natives");
const { endLoading } = require("page");
const { Phase, renewTimerBudget, state } = require("state");
const { untilQuiet } = require("waiting/quiet");
const { settle } = require("waiting/readiness");

/** @import { Control } from "clicking/control-list" */

/** These show things by CSS alone, without any change to the DOM. */
const CSS_TOGGLES = "input, [popovertarget]";

function findControls() {
  if (state.view.phase !== Phase.CLICKING) {
    for (const win of state.windows) {
      if (!win.closed) {
        isolateStorage(win);
      }
    }
  }
  endLoading();
  markRepeatingTimersEndless();
  state.view.phase = Phase.CLICKING;
  return listControls();
}

/** @param {string} key Of a control in the latest list. */
async function activateControl(key) {
  const { view } = state;
  const control = /** @type {Control} */ (view.clicking.controls.get(key));
  view.links = new Map();
  view.clicking.activeLabel = control.label;
  view.clicking.triedToChangeRoute = false;
  renewTimerBudget();
  if (control.option) {
    selectOption(control.element, control.option);
  } else {
    await useMouseOn(control);
  }
  return settle();
}

/**
 * @param {Element} select
 * @param {HTMLOptionElement} option
 */
function selectOption(select, option) {
  option.selected = true;
  dispatch(select, new Event("input", { bubbles: true, composed: true }));
  dispatch(select, new Event("change", { bubbles: true, composed: true }));
}

/** @param {Control} control */
async function useMouseOn({ element, action }) {
  const domChangesBefore = state.dom.changes;
  hover(element);
  await untilQuiet();
  // If pointing opened a menu, the click may close it again.
  if (state.dom.changes !== domChangesBefore) {
    collectLinks();
  }
  if (action === Action.CLICK) {
    click(element);
  }
  if (matches(element, CSS_TOGGLES)) {
    state.view.clicking.pageChanged = true;
  }
}

/** What the last control led to. If the app has moved to another route, the links there are not this page's. */
function activationOutcome() {
  const { links, clicking } = state.view;
  if (clicking.pageChanged && !clicking.triedToChangeRoute) {
    addCurrentLinks(links);
  }
  return {
    links: linkRows(links.values()),
    changedRoute: clicking.triedToChangeRoute,
    changedDom: clicking.pageChanged,
  };
}

/** The links that are on the page now, in the shape of an outcome. */
function currentView() {
  return { links: linkRows(currentLinks().values()), changedRoute: false, changedDom: false };
}

/** The address has not changed, so a router that is told to look at it comes back to the page's own route. */
function returnToOwnRoute() {
  renewTimerBudget();
  dispatch(window, new PopStateEvent("popstate", { state: history.state }));
  dispatch(window, new Event("hashchange"));
  return settle();
}

module.exports = { activateControl, activationOutcome, currentView, findControls, returnToOwnRoute };
