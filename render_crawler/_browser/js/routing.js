// Moves a running single-page app to another route, which spares loading it again.

const { dispatch } = require("natives");
const { startNewView, state } = require("state");
const { settle } = require("waiting/readiness");

/**
 * Does what a click on a link to the route would. If the app's router ignores that, does what the back button would.
 * @param {string} url
 */
function goToRoute(url) {
  const { hasScrolled } = state.view.scrolling;
  startNewView();
  if (hasScrolled) {
    window.scrollTo({ top: 0, behavior: "instant" });
  }
  if (state.navigation.routerHandlesClicks) {
    clickLinkTo(url);
  }
  // The click may just have shown that the router does not handle it.
  if (!state.navigation.routerHandlesClicks) {
    history.pushState(null, "", url);
    dispatch(window, new PopStateEvent("popstate", { state: null }));
  }
  return settle();
}

/**
 * If the click gets through to the browser, guards/navigation.js cancels the load and clears `routerHandlesClicks`.
 * @param {string} url
 */
function clickLinkTo(url) {
  const link = document.createElement("a");
  link.href = url;
  state.navigation.isTryingRouter = true;
  document.body.append(link);
  link.click();
  link.remove();
  state.navigation.isTryingRouter = false;
}

/** True once the page has left a click on a link to the browser, if it does not follow the back button either. */
function lacksRouter() {
  return !state.navigation.routerHandlesClicks && !state.listeners.followsHistory && !window.onpopstate;
}

module.exports = { goToRoute, lacksRouter };
