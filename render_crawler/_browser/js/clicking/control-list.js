// Lists a page's controls, with names by which Python knows each again after the page has changed.

const { Action, actionFor, isInMenu } = require("clicking/actions");
const { GestureFinder } = require("clicking/gestures");
const { BOILERPLATE } = require("dom/content");
const { isTag } = require("dom/elements");
const { addressOf } = require("dom/link-targets");
const { MAX_LABEL_LENGTH, labelOf } = require("dom/links");
const { forEachElement } = require("dom/walk");
const { Map, MutationObserver, Set, closest, getAttribute, selectAll, textOf } = require("natives");
const { state } = require("state");
const { shortLine } = require("text");
const { anchorOf } = require("urls");

/** @import { ControlAction } from "clicking/actions" */

const MAX_CONTROLS = 1000;
const MAX_OPTIONS_PER_SELECT = 50;

const NAMING_ATTRIBUTES = ["id", "class", "name", "aria-label", "title", "data-action", "data-testid"];
const HANDLER_ATTRIBUTES = ["onclick", "ondblclick", "oncontextmenu", "onkeydown", "onmousedown"];
const ICON_ATTRIBUTES = ["class", "alt", "data-testid"];
const MAX_ICONS = 3;
/** A card's whole text may mention anything; only a label shorter than this says what a control does. */
const TELLING_LABEL_LENGTH = 60;
const MAX_DESCRIPTION_LENGTH = 1000;

const MAX_ANCESTORS_FOR_CONTEXT = 3;
/** An ancestor with this much text holds more than the control's own item. */
const LONG_TEXT_LENGTH = 2 * MAX_LABEL_LENGTH;
const CONTEXT_LENGTH = 40;

/**
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {ControlAction} action
 * @property {string} label
 * @property {boolean} [isOtherGesture] Such a control is not tried again when the text around it changes.
 * @property {HTMLOptionElement} [option] Each option of a <select> is a control of its own.
 */

const changeObserver = new MutationObserver(() => {
  state.view.clicking.pageChanged = true;
});

/** Keeps the controls in the state, and describes them for Python. */
function listControls() {
  const { clicking } = state.view;
  const { controls, roots } = findControlsAndRoots();
  clicking.controls = new Map();
  clicking.pageChanged = false;
  for (const root of roots) {
    changeObserver.observe(root, { attributes: true, childList: true, characterData: true, subtree: true });
  }

  /** @type {Map<string, number>} */
  const nameCounts = new Map();
  const descriptions = [];
  for (const control of controls) {
    const name = nameOf(control);
    const occurrence = (nameCounts.get(name) ?? 0) + 1;
    nameCounts.set(name, occurrence);
    const key = `${name}|${control.isOtherGesture ? "" : nearbyText(control)}|${occurrence}`.toWellFormed();
    clicking.controls.set(key, control);
    descriptions.push({
      key,
      name: `${name}|${occurrence}`.toWellFormed(),
      description: purposeOf(control),
      inBoilerplate: isInBoilerplate(control.element),
      isOtherGesture: control.isOtherGesture ?? false,
      sendsForm: control.action === Action.SUBMIT,
      fragment: anchorOf(addressOf(control.element) ?? "").toWellFormed(),
    });
  }
  return descriptions;
}

function findControlsAndRoots() {
  /** @type {Control[]} */
  const controls = [];
  /** @type {Control[]} */
  const otherGestures = [];
  const gestureFinder = new GestureFinder();
  /** @type {Set<Node>} */
  const roots = new Set();
  forEachElement((element) => {
    roots.add(element.getRootNode());
    // The `id` of a form is hidden by a field with that name.
    if (controls.length < MAX_CONTROLS && typeof element.id === "string") {
      controls.push(...controlsOf(/** @type {HTMLElement} */ (element)));
      otherGestures.push(...gesturesOf(/** @type {HTMLElement} */ (element), gestureFinder));
    }
  });
  // Clicks go first, in case the bounds end the exploring.
  return { controls: [...controls, ...otherGestures].slice(0, MAX_CONTROLS), roots };
}

/**
 * @param {HTMLElement} element
 * @param {GestureFinder} finder
 * @returns {Control[]}
 */
function gesturesOf(element, finder) {
  const actions = finder.actionsFor(element);
  if (actions.length === 0 || !countsAsVisible(element)) {
    return [];
  }
  return actions.map((action) => ({ element, action, label: labelOf(element), isOtherGesture: true }));
}

/**
 * @param {HTMLElement & { value?: unknown }} element
 * @returns {Control[]}
 */
function controlsOf(element) {
  const action = actionFor(element);
  if (!action || !countsAsVisible(element)) {
    return [];
  }
  if (isTag(element, "select")) {
    return optionControls(element);
  }
  const label = labelOf(element) || shortLine(element.value ?? "", MAX_LABEL_LENGTH);
  return [{ element, action, label }];
}

/**
 * A menu that opens by CSS alone never opens for us, so what it holds counts as visible.
 * @param {Element} element
 */
function countsAsVisible(element) {
  return element.checkVisibility({ visibilityProperty: true }) || isInMenu(element);
}

/**
 * @param {HTMLSelectElement} element
 * @returns {Control[]}
 */
function optionControls(element) {
  const options = [...element.options].slice(0, MAX_OPTIONS_PER_SELECT);
  return options
    .filter((option) => !option.disabled)
    .map((option) => ({ element, action: Action.SELECT, label: shortLine(option.text, MAX_LABEL_LENGTH), option }));
}

/** @param {Control} control */
function nameOf({ element, action, label }) {
  // An id with a digit in it is likely to be generated, and to differ the next time.
  const stableId = /\d/.test(element.id) ? "" : element.id;
  return `${action} ${element.localName}#${stableId}|${label}`;
}

/**
 * The nearest text around a control, which tells one "Details" button from the next.
 * @param {Control} control
 */
function nearbyText({ element, label }) {
  let ancestor = element.parentElement;
  for (let level = 0; level < MAX_ANCESTORS_FOR_CONTEXT; level++) {
    if (!ancestor || ancestor === document.body) {
      break;
    }
    const text = shortLine(textOf(ancestor), LONG_TEXT_LENGTH);
    if (text.length >= LONG_TEXT_LENGTH) {
      break;
    }
    if (text !== label) {
      return text.slice(0, CONTEXT_LENGTH);
    }
    ancestor = ancestor.parentElement;
  }
  return "";
}

/**
 * The words that hint at what a control does, by which Python tells whether it is safe.
 * @param {Control} control
 */
function purposeOf({ element, label, isOtherGesture }) {
  const words = label.length < TELLING_LABEL_LENGTH ? [label] : [];
  words.push(...attributeValues(element, [...NAMING_ATTRIBUTES, ...HANDLER_ATTRIBUTES]));
  // The clicks of a double click also reach a control around the element.
  const outerControl = isOtherGesture && element.parentElement && closest(element.parentElement, "[id], [class]");
  if (outerControl) {
    words.push(...attributeValues(outerControl, NAMING_ATTRIBUTES));
  }
  const icons = [...selectAll(element, "svg, i, img")].slice(0, MAX_ICONS);
  for (const icon of icons) {
    words.push(...attributeValues(icon, ICON_ATTRIBUTES));
  }
  return shortLine(words.join(" "), MAX_DESCRIPTION_LENGTH);
}

/**
 * @param {Element} element
 * @param {string[]} names
 */
function attributeValues(element, names) {
  return names.map((name) => getAttribute(element, name) ?? "");
}

/** @param {Element} element */
function isInBoilerplate(element) {
  return closest(element, BOILERPLATE) !== null && closest(element, "main, article") === null;
}

module.exports = { listControls };
