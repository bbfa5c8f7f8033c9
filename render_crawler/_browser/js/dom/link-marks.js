// Tells from a link's markup that it is a button in disguise. _extract/link_marks.py does so for served links.

const { getAttribute, getProperty, matches, selectAll, sourceOf } = require("natives");
const { watchMethod } = require("patching");
const { state } = require("state");

/** @import { PageWindow } from "patching" */

const CONFIRMED = "[data-confirm], [data-turbo-confirm], [data-ajax-confirm], [hx-confirm], [wire\\:confirm]";
const SENT_BY_HTMX = "[hx-post], [hx-put], [hx-patch], [hx-delete]";
const NAMES_A_METHOD = ["data-method", "data-turbo-method", "data-ajax-method"]
  .flatMap((name) => ["post", "put", "patch", "delete"].map((method) => `[${name}=${method} i]`))
  .join();
const MARKED = `${CONFIRMED}, ${SENT_BY_HTMX}, ${NAMES_A_METHOD}`;
const ASKS_TO_CONFIRM = /confirm\w{0,64}\s*\(/i;
// Such a question is put for every link of a page with a form.
const ABOUT_LEAVING = /unsaved|dirty|leav(e|ing)|external/i;
// A whole class only, since `margin-remove` and `tag-delete` say nothing of the kind.
const PREFIX = "((js|btn|button|link|action|submit|row|item|icon|glyphicon|fa|bi|mdi)[-_]*)?";
const REMOVE = "remove([-_]*(btn|button|link|item|row|icon|from)\\S*)?";
const DESTRUCTIVE_CLASS = new RegExp(`(^|\\s)${PREFIX}((delete|destroy|trash)(?!ed)\\S*|${REMOVE})(\\s|$)`, "i");

/** @param {PageWindow} win */
function watchConfirmingListeners(win) {
  watchMethod(win.EventTarget.prototype, "addEventListener", (target, [type, listener]) => {
    if (type === "click" && target && getProperty(target, "localName") === "a" && asksToConfirm(listener)) {
      state.view.clicking.confirmedLinks.add(target);
    }
  });
}

/** @param {Element} link */
function isMarkedUnsafe(link) {
  return (
    matches(link, MARKED) ||
    hasDestructiveClass(link) ||
    asksToConfirm(getProperty(link, "onclick")) ||
    state.view.clicking.confirmedLinks.has(link) ||
    showsOnlyDestructiveIcon(link)
  );
}

/** @param {unknown} handler */
function asksToConfirm(handler) {
  const source = typeof handler === "function" ? sourceOf(handler) : "";
  return ASKS_TO_CONFIRM.test(source) && !ABOUT_LEAVING.test(source);
}

/** @param {Element} element */
function hasDestructiveClass(element) {
  return DESTRUCTIVE_CLASS.test(getAttribute(element, "class") ?? "");
}

/** @param {Element} link */
function showsOnlyDestructiveIcon(link) {
  return (
    link.firstElementChild !== null &&
    !link.textContent?.trim() &&
    [...selectAll(link, "[class]")].some(hasDestructiveClass)
  );
}

module.exports = { isMarkedUnsafe, watchConfirmingListeners };
