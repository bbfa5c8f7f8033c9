// The part of a page view's state that clicking keeps.

const { Map } = require("natives");

/** @import { Control } from "clicking/control-list" */
/** @import { Link } from "dom/links" */

class ClickProgress {
  /** @type {Map<string, { element: Element, via: Link["via"] }>} Those that name no element, with a link to each. */
  looseFragments = new Map();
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
