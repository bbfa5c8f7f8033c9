// The calls for --click. Which controls to try, and in what order, is decided in Python.

const { Action } = require("clicking/actions");
const { listControls } = require("clicking/control-list");
const { focus, pressEnter } = require("clicking/keyboard");
const { click, doubleClick, hover, longPress, rightClick } = require("clicking/mouse");
const { markRepeatingTimersEndless } = require("clock/fast-forward");
const { addCurrentLinks, collectLinks, currentLinks, linkRows } = require("dom/links");
const { Event, Map, dispatch, listen, matches } = require("natives");
const { endLoading } = require("page");
const { Phase, renewTimerBudget, state } = require("state");
const { untilQuiet } = require("waiting/quiet");
const { settle } = require("waiting/readiness");

/** @import { ControlAction } from "clicking/actions" */
/** @import { Control } from "clicking/control-list" */

/** These show things by CSS alone, without any change to the DOM. */
const CSS_TOGGLES = "input, [popovertarget]";

/** @type {Partial<Record<ControlAction, (element: HTMLElement) => void>>} What follows pointing at a control. */
const GESTURES = {
  [Action.CLICK]: click,
  [Action.SUBMIT]: clickWithoutSending,
  [Action.FOCUS]: focus,
  [Action.ENTER]: pressEnter,
  [Action.DOUBLE_CLICK]: doubleClick,
  [Action.RIGHT_CLICK]: rightClick,
  [Action.LONG_PRESS]: longPress,
};

function findControls() {
  if (state.view.phase !== Phase.CLICKING) {
    state.view.clicking.ownRoute = { url: location.href, state: history.state };
  }
  endLoading();
  markRepeatingTimersEndless();
  state.view.phase = Phase.CLICKING;
  return listControls();
}

/**
 * @param {string} key Of a control in the latest list.
 * @param {boolean} followsRoute Whether it may move the app to another route.
 */
async function activateControl(key, followsRoute) {
  const { view } = state;
  const control = /** @type {Control} */ (view.clicking.controls.get(key));
  view.links = new Map();
  view.clicking.activeLabel = control.label;
  view.clicking.attemptedRoute = null;
  view.clicking.followsRoute = followsRoute;
  renewTimerBudget();
  if (control.option) {
    selectOption(control.element, control.option);
  } else {
    await makeGesture(control);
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
async function makeGesture({ element, action }) {
  const domChangesBefore = state.dom.changes;
  hover(element);
  await untilQuiet();
  // If pointing opened a menu, the click may close it again.
  if (state.dom.changes !== domChangesBefore) {
    collectLinks();
  }
  GESTURES[action]?.(element);
  // The focus too can show things by CSS alone.
  if (matches(element, CSS_TOGGLES) || action === Action.FOCUS) {
    state.view.clicking.pageChanged = true;
  }
}

/**
 * Runs the form's handlers, which may show its next step or its results, even though its fields are empty.
 * @param {HTMLElement} element
 */
function clickWithoutSending(element) {
  const button = /** @type {HTMLButtonElement} */ (element);
  // The guard on the window does not hear of a form in a shadow root.
  listen(button.getRootNode(), "submit", (event) => event.preventDefault(), { capture: true, once: true });
  button.formNoValidate = true;
  click(button);
}

/** What the last control led to. An app that was kept from changing its route may show only half of the new view. */
function activationOutcome() {
  const { links, clicking } = state.view;
  if (clicking.pageChanged && (clicking.followsRoute || !clicking.attemptedRoute)) {
    addCurrentLinks(links);
  }
  return {
    links: linkRows(links.values()),
    route: clicking.attemptedRoute,
    changedDom: clicking.pageChanged,
  };
}

/** The links that are on the page now, in the shape of an outcome. */
function currentView() {
  return { links: linkRows(currentLinks().values()), route: null, changedDom: false };
}

/** Puts the page's own address back, and tells the router to look at it. */
function returnToOwnRoute() {
  const { clicking } = state.view;
  if (clicking.ownRoute && location.href !== clicking.ownRoute.url) {
    clicking.followsRoute = true;
    history.replaceState(clicking.ownRoute.state, "", clicking.ownRoute.url);
  }
  clicking.followsRoute = false;
  renewTimerBudget();
  dispatch(window, new PopStateEvent("popstate", { state: history.state }));
  dispatch(window, new Event("hashchange"));
  return settle();
}

module.exports = { activateControl, activationOutcome, currentView, findControls, returnToOwnRoute };
