// The report's own addresses, such as #pages?found=no&page=/about. All that a colleague should see is in there.

/**
 * @typedef {object} Route
 * @property {string} place A table, or a part of the summary.
 * @property {Record<string, string>} parameters Filters, `q`, `sort`, `rows`, and the open `page`.
 */

const FIRST_PLACE = "summary";
// Browsers limit how often an entry of the history may be changed.
const SCROLL_PAUSE_MS = 150;

// Changing the history from a script fires no event of its own.
const ROUTE_CHANGE = "routechange";

/**
 * @param {string} hash
 * @returns {Route}
 */
function parseRoute(hash) {
  const [place, ...query] = hash.replace(/^#/, "").split("?");
  return { place: place || FIRST_PLACE, parameters: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}

function currentRoute() {
  return parseRoute(location.hash);
}

/**
 * Empty parameters are left out.
 * @param {Route} route
 */
function hrefOf({ place, parameters }) {
  const used = Object.entries(parameters).filter(([, value]) => value !== "");
  const query = new URLSearchParams(used).toString().replaceAll("%2F", "/");
  return query ? `#${place}?${query}` : `#${place}`;
}

/**
 * @param {Route} route
 * @param {{ replace?: boolean, keepScroll?: boolean }} how
 */
function go(route, { replace = false, keepScroll = false } = {}) {
  rememberScroll();
  const url = new URL(hrefOf(route), location.href);
  const state = keepScroll ? history.state : null;
  if (replace || url.href === location.href) {
    history.replaceState(state, "", url);
  } else {
    history.pushState(state, "", url);
  }
  dispatchEvent(new Event(ROUTE_CHANGE));
}

/**
 * Stays in the same place.
 * @param {Record<string, string>} changes
 * @param {{ replace?: boolean }} how
 */
function changeParameters(changes, { replace = false } = {}) {
  const { place, parameters } = currentRoute();
  go({ place, parameters: { ...parameters, ...changes } }, { replace, keepScroll: true });
}

/**
 * Where the reader last was in this entry of the history. Null for a new one.
 * @returns {number | null}
 */
function rememberedScroll() {
  return history.state?.scrollY ?? null;
}

function rememberScroll() {
  history.replaceState({ scrollY }, "");
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = /** @type {Element} */ (event.target).closest("a[href^='#']");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link || opensElsewhere) {
    return;
  }
  event.preventDefault();
  const route = parseRoute(link.getAttribute("href") ?? "");
  if (route.parameters.page) {
    // A page opens over whatever is shown.
    changeParameters({ page: route.parameters.page });
  } else {
    go(route);
  }
}

/**
 * Calls the listener now, and on each change of the address.
 * @param {() => void} listener
 */
function followRoutes(listener) {
  addEventListener(ROUTE_CHANGE, listener);
  // The browser would scroll before the view that it belongs to is there.
  history.scrollRestoration = "manual";
  let timer = 0;
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(rememberScroll, SCROLL_PAUSE_MS);
  });
  addEventListener("popstate", () => {
    clearTimeout(timer);
    listener();
  });
  addEventListener("click", followLink);
  listener();
}

module.exports = { changeParameters, currentRoute, followRoutes, hrefOf, rememberedScroll };
