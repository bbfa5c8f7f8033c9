// The part of a page view's state that clicking keeps.

const { Map } = require("natives");

/** @import { Control } from "clicking/control-list" */

class ClickProgress {
  /** @type {Map<string, Control>} The latest list of controls, by key. */
  controls = new Map();
  /** Whether anything at all has changed since that list was made. Even a class may show another control. */
  pageChanged = false;
  /** The words on the control that is being clicked, which name whatever it navigates to. */
  activeLabel = "";
  /** Whether that control tried to move the app to another route. */
  triedToChangeRoute = false;
}

module.exports = { ClickProgress };
