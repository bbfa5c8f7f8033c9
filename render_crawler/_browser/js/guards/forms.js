const { addLastingListener } = require("dom/lasting-listeners");
const { apply, getAttribute, listen } = require("natives");
const { wrapMethod } = require("patching");
const { Phase, state } = require("state");
const { isHttpUrl, resolveUrl } = require("urls");

/** @import { PageWindow } from "patching" */

/** The targets by which a form in the top window means that window. */
const OWN_WINDOW = ["", "_self", "_parent", "_top"];

/**
 * No form is sent by a click, or to another window. A loading page may send one to its own, as a way to redirect.
 * A POST is stopped here, since the browser gives up parsing the page as soon as it is handed a form to send.
 * @param {PageWindow} win
 */
function guardForms(win) {
  addLastingListener(win, "submit", onSubmit, { capture: true });
  // This method sends a form without a submit event.
  wrapMethod(win.HTMLFormElement.prototype, "submit", (submit) => {
    return function (...args) {
      if (leavesByPost(this, null)) {
        state.view.triedToPost = true;
      } else if (state.view.phase === Phase.LOADING && !getAttribute(this, "target")) {
        apply(submit, this, args);
      } else {
        noteSentForm(this);
      }
    };
  });
}

/** @param {SubmitEvent} event */
function onSubmit(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (leavesByPost(form, event.submitter)) {
    // The page's own handlers come first, since they may send the form by a request instead.
    listen(/** @type {Window} */ (event.currentTarget), "submit", stopPost, { once: true });
  } else if (state.view.phase === Phase.CLICKING || getAttribute(form, "target")) {
    event.preventDefault();
    noteSentForm(form);
  }
}

/** @param {SubmitEvent} event */
function stopPost(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (event.isTrusted && !event.defaultPrevented && leavesByPost(form, event.submitter)) {
    event.preventDefault();
    state.view.triedToPost = true;
  }
}

/**
 * True if sending the form would replace the loading page with the answer to a POST.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
function leavesByPost(form, button) {
  /** @param {string} name */
  const setting = (name) => (button && getAttribute(button, `form${name}`)) ?? getAttribute(form, name) ?? "";
  const action = resolveUrl(setting("action"), document.baseURI)?.href ?? "";
  const isPost = setting("method").toLowerCase() === "post" && isHttpUrl(action);
  const isInPage = form.isConnected && form.ownerDocument === document;
  return state.view.phase === Phase.LOADING && isPost && isInPage && OWN_WINDOW.includes(setting("target"));
}

/**
 * With --forms, it may count as a link.
 * @param {HTMLFormElement} form
 */
function noteSentForm(form) {
  const { clicking } = state.view;
  clicking.sentForms.add(form);
  clicking.pageChanged = true;
}

module.exports = { guardForms };
