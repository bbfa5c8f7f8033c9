// The calls with which Python looks for more links in a page that has been read.

const config = require("config");
const { describeForms } = require("forms/describe");
const trial = require("fragments/trial");
const { state } = require("state");

const clicking = config.clicks ? require("clicking/explore") : null;

const EXPLORING_CALLS = {
  ...trial,
  describeForms,
  heldMessages: () => state.view.clicking.heldMessages,
  findControls: clicking?.findControls,
  activate: clicking?.activateControl,
  clickResult: clicking?.activationOutcome,
  currentLinks: clicking?.currentView,
  returnToOwnRoute: clicking?.returnToOwnRoute,
};

module.exports = { EXPLORING_CALLS };
