const { apply, getAttribute, listen } = require("natives");
const { wrapMethod } = require("patching");
const { Phase, state } = require("state");

/** @import { PageWindow } from "patching" */

/**
 * No form is sent by a click, or to another window. A loading page may send one to its own, as a way to redirect.
 * @param {PageWindow} win
 */
function guardForms(win) {
  listen(win, "submit", onSubmit, { capture: true });
  // This method sends a form without a submit event.
  wrapMethod(win.HTMLFormElement.prototype, "submit", (submit) => {
    return function (...args) {
      if (state.view.phase === Phase.LOADING && !getAttribute(this, "target")) {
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
  if (state.view.phase === Phase.CLICKING || getAttribute(form, "target")) {
    event.preventDefault();
    noteSentForm(form);
  }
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
