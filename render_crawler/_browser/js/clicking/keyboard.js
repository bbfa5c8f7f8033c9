// Sends an element the events of a keyboard.

const { dispatch, listen } = require("natives");

/** @import { PageWindow } from "patching" */

const ENTER_CODE = 13;

/** @param {HTMLElement} element */
function focus(element) {
  let wasTold = false;
  const onFocus = () => {
    wasTold = true;
  };
  listen(element, "focus", onFocus, { once: true });
  element.focus({ preventScroll: true });
  // A hidden tab moves the focus without saying so.
  if (!wasTold) {
    const win = /** @type {PageWindow} */ (element.ownerDocument.defaultView);
    dispatch(element, new win.FocusEvent("focus", { composed: true }));
    dispatch(element, new win.FocusEvent("focusin", { bubbles: true, composed: true }));
  }
}

/** @param {HTMLElement} element */
function pressEnter(element) {
  focus(element);
  const win = /** @type {PageWindow} */ (element.ownerDocument.defaultView);
  for (const type of ["keydown", "keypress", "keyup"]) {
    const details = {
      bubbles: true,
      cancelable: true,
      composed: true,
      view: win,
      key: "Enter",
      code: "Enter",
      keyCode: ENTER_CODE,
      which: ENTER_CODE,
      charCode: type === "keypress" ? ENTER_CODE : 0,
    };
    dispatch(element, new win.KeyboardEvent(type, details));
  }
}

module.exports = { focus, pressEnter };
