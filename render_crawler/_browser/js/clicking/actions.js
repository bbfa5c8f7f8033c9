// Decides whether an element is a control, and whether to click it or only to point at it.

const { frameworkTypes } = require("clicking/handlers");
const { CLICKABLE } = require("dom/html");
const { linkTargetOf } = require("dom/link-targets");
const { Boolean, closest, getAttribute, matches, realGetComputedStyle, selectAll } = require("natives");
const { state } = require("state");

const Action = /** @type {const} */ ({
  CLICK: "click",
  HOVER: "hover",
  SELECT: "select",
  SUBMIT: "submit",
  FOCUS: "focus",
  ENTER: "enter",
  DOUBLE_CLICK: "double click",
  RIGHT_CLICK: "right click",
  LONG_PRESS: "long press",
});

/** @typedef {(typeof Action)[keyof typeof Action]} ControlAction */

const CONTROL = `${CLICKABLE}, a, input[type=button], input[type=checkbox], input[type=radio], [aria-haspopup],
  [aria-expanded], [role=option], [role=treeitem], [role=combobox], [role=menuitemradio], [data-href], [data-url]`;
const NEVER_A_CONTROL = "html, body, option, label, :disabled, [aria-disabled=true]";
const MARKED_AS_CONTROL = "[role], [aria-expanded], [aria-controls], [data-toggle], [data-bs-toggle]";
const MENU = "nav, [role=menu], [role=menubar], [role=navigation]";
const MENU_ITEM = "li, nav > *, nav > * > *";
const FORM_BUTTON_TYPE = /^(submit|reset|image)$/;
const HREF_WITHOUT_PAGE = /^(#|javascript:)/i;

/**
 * @param {HTMLElement} element
 * @returns {ControlAction | null}
 */
function actionFor(element) {
  if (matches(element, NEVER_A_CONTROL) || state.listeners.frameworkRoots.has(element)) {
    return null;
  }
  const link = /** @type {HTMLElement | null} */ (closest(element, "a[href]"));
  // A real link is followed anyway, but a button inside it, or pointing at it, may open a menu.
  if (link && !matches(element, "button") && !actsAsButton(link)) {
    const mayOpenMenu = reactsToHover(element) || (element === link && isInMenuUnderHoverListener(link));
    return mayOpenMenu ? Action.HOVER : null;
  }
  if (sendsHarmlessForm(element)) {
    return Action.SUBMIT;
  }
  if (reactsToClick(element) || startsPointerCursor(element)) {
    return belongsToFormButton(element) ? null : Action.CLICK;
  }
  if (reactsToHover(element) || (isItemWithoutLink(element) && isInMenuUnderHoverListener(element))) {
    return Action.HOVER;
  }
  return null;
}

/** @param {HTMLElement} element */
function reactsToClick(element) {
  const hasHandler = Boolean(element.onclick || element.onmousedown) || state.listeners.click.has(element);
  return hasHandler || matches(element, CONTROL) || frameworkTypes(element).includes("click");
}

/** @param {HTMLElement} element */
function reactsToHover(element) {
  const hasHandler = Boolean(element.onmouseenter || element.onmouseover) || state.listeners.hover.has(element);
  return hasHandler || matches(element, "[aria-haspopup]");
}

/**
 * The cursor is inherited, so only the outermost element that has it counts.
 * @param {Element} element
 */
function startsPointerCursor(element) {
  return hasPointerCursor(element) && !hasPointerCursor(element.parentElement);
}

/** @param {Element | null} element */
function hasPointerCursor(element) {
  return element !== null && realGetComputedStyle(element).cursor === "pointer";
}

/**
 * True for the submit button of a form that is no POST form and has no password.
 * @param {Element} element
 */
function sendsHarmlessForm(element) {
  const { form, type } = /** @type {HTMLButtonElement | HTMLInputElement} */ (element);
  if (!matches(element, "button, input") || !form || (type !== "submit" && type !== "image")) {
    return false;
  }
  const posts = matches(form, "[method=post i]") || matches(element, "[formmethod=post i]");
  return !posts && selectAll(form, "[type=password]").length === 0;
}

/** @param {Element} element */
function belongsToFormButton(element) {
  const button = /** @type {HTMLButtonElement | HTMLInputElement | null} */ (closest(element, "button, input"));
  if (!button?.form) {
    return false;
  }
  return FORM_BUTTON_TYPE.test(button.type);
}

/**
 * True for `href="#"` and the like. A jump to a heading is no button, unless it is marked or wired as a control.
 * @param {HTMLElement} link
 */
function actsAsButton(link) {
  const href = (getAttribute(link, "href") ?? "").trim();
  if (linkTargetOf(link) || !HREF_WITHOUT_PAGE.test(href)) {
    return false;
  }
  const jumpsWithinPage = href.startsWith("#") && hasAnchor(link.ownerDocument, href.slice(1));
  return !jumpsWithinPage || Boolean(link.onclick) || matches(link, MARKED_AS_CONTROL);
}

/**
 * @param {Document} owner
 * @param {string} name
 */
function hasAnchor(owner, name) {
  return owner.getElementById(name) !== null || owner.getElementsByName(name).length > 0;
}

/** @param {Element} element */
function isItemWithoutLink(element) {
  return matches(element, MENU_ITEM) && selectAll(element, "a").length === 0;
}

/** @param {Element} element */
function isInMenu(element) {
  return closest(element, MENU) !== null;
}

/**
 * Frameworks listen at their root, which hides what reacts. So every item of a menu under such a root is pointed at.
 * @param {Element} element
 */
function isInMenuUnderHoverListener(element) {
  if (!isInMenu(element)) {
    return false;
  }
  for (let ancestor = parentOrHost(element); ancestor; ancestor = parentOrHost(ancestor)) {
    if (state.listeners.hover.has(ancestor)) {
      return true;
    }
  }
  return false;
}

/**
 * @param {Node & { host?: Element }} node
 * @returns {Node | undefined}
 */
function parentOrHost(node) {
  return node.parentNode ?? node.host;
}

module.exports = { Action, actionFor, isInMenu };
