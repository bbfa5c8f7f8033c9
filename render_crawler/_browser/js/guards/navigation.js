// Keeps the page where it is. Where it wanted to go is reported as a redirect or as a link.

const { addAttemptedNavigation } = require("dom/links");
const { listen } = require("natives");
const { doNothing } = require("patching");
const { Phase, state } = require("state");
const { isHttpUrl, withoutAnchor } = require("urls");
const { noteActivity } = require("waiting/pending");

/** @import { PageWindow } from "patching" */

function guardNavigation() {
  listen(window.navigation, "navigate", onNavigate);
}

/** @param {NavigateEvent} event */
function onNavigate(event) {
  const { view } = state;
  const { url, sameDocument } = event.destination;
  const isOtherPage = withoutAnchor(url) !== withoutAnchor(location.href);
  const isClickToOtherPage = isOtherPage && view.phase === Phase.CLICKING;

  // An app may change its own address, except that a click takes it to another route only if Python says so.
  if (sameDocument && !isClickToOtherPage) {
    if (isOtherPage && view.phase === Phase.SCROLLING) {
      addAttemptedNavigation(url);
    }
    noteActivity();
    return;
  }

  if (sameDocument) {
    view.clicking.attemptedRoute = url;
  } else if (view.phase === Phase.CLICKING) {
    view.clicking.leftFor.add(url);
  }
  if (sameDocument && view.clicking.followsRoute) {
    noteActivity();
  } else {
    event.preventDefault();
  }
  if (state.navigation.isTryingRouter) {
    state.navigation.routerHandlesClicks = false;
  } else if (event.formData) {
    view.triedToPost ||= view.phase === Phase.LOADING;
  } else if (isHttpUrl(url)) {
    reportCancelledNavigation(event, isOtherPage);
  }
}

/**
 * @param {NavigateEvent} event
 * @param {boolean} isOtherPage
 */
function reportCancelledNavigation(event, isOtherPage) {
  const { url } = event.destination;
  const isRedirect = state.view.phase === Phase.LOADING && event.downloadRequest === null;
  if (!isRedirect) {
    if (isOtherPage) {
      addAttemptedNavigation(url);
    }
  } else if (isOtherPage || !state.navigation.ignoresReloads) {
    state.view.redirect = { url, reload: !isOtherPage };
    state.waiting.wakeUp?.();
  }
}

/** @param {PageWindow} win */
function disableHistoryTraversal(win) {
  const { prototype } = win.History;
  prototype.back = doNothing;
  prototype.forward = doNothing;
  prototype.go = doNothing;
}

module.exports = { disableHistoryTraversal, guardNavigation };
