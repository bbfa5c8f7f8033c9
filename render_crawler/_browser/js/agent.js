// What tab.py calls. Frames of the same origin report to the top frame's agent, and share its clock.

const AGENT = "__renderCrawl";

const instrumented = new WeakSet();
// The page's address when it was ready, before scrolling could change it.
let loadedAt = "";
// False once the app has let a click on a link through to the browser.
let takesClicks = true;
let underWay = null;

function instrument(win) {
  if (instrumented.has(win.Object)) return installLoadHolds(win);
  instrumented.add(win.Object);
  installClock(win);
  installSources(win);
  installLoadHolds(win);
  installWatchers(win);
  installFrames(win);
  installGuards(win);
  if (config.imagesAreOff) installImages(win);
}

function endLoad() {
  if (phase !== "load") return;
  found = currentLinks();
  harvestedAt = changes;
  loadedAt = location.href;
  muteTickers();
  phase = "scroll";
}

const calls = {
  begin(given) {
    knownEndless = new Set(given.endless);
    reloadsAreOver = given.reloadsAreOver;
    if (reloadsAreOver && departure?.reload) departure = null;
    // Holds taken before this call could not know what is endless.
    for (const entry of holds) if (knownEndless.has(entry.key)) [entry.patience, entry.links] = [PATIENCE.knownEndless, null];
    return settle();
  },
  settle,
  skip,

  /** True once the selector matches, anywhere that a link could be. */
  has(selector) {
    let any = false;
    walk((element) => (any ||= matches(element, selector)));
    return any;
  },

  /** Scrolls on, and returns the page if there is nowhere left to go. */
  async scroll() {
    endLoad();
    return (await scrollOn()) ? null : calls.read();
  },

  read() {
    endLoad();
    harvest();
    return {
      ...serialize(),
      url: loadedAt,
      links: [...found.values()],
      passing: [...passing.values()].filter(([url]) => !found.has(url)),
      errors: [...errors],
      dataRequests,
      neverAnswered: [...neverAnswered],
      answered: [...answered].filter((key) => !neverAnswered.has(key)),
      gaveUp,
      wroteCookies,
    };
  },

  /** Moves a warm app to another route, as a click on a link to it or the back button would. */
  async route(url) {
    phase = "load";
    [found, passing, errors, repeatedRequests, dataRequests] = [new Map(), new Map(), new Set(), new Map(), []];
    [scrolling, linksAtRenewal, renewals, departure, messagesHeld, gaveUp] = [null, null, 0, null, 0, false];
    answered.clear();
    renewBudget();
    if (hasScrolled) scrollTo({ top: 0, behavior: "instant" });
    hasScrolled = false;
    if (takesClicks) {
      const link = document.createElement("a");
      link.href = url;
      offerDeclined = false;
      document.body.append(link);
      link.click();
      link.remove();
      takesClicks = !offerDeclined;
      offerDeclined = null;
    }
    if (!takesClicks) {
      history.pushState(null, "", url);
      dispatch(window, new PopStateEvent("popstate", { state: null }));
    }
    return settle();
  },

  /** Leaves nothing running, and nothing behind, for the tab's next page. */
  finish(keepSession) {
    phase = "over";
    stopTimers();
    for (const win of windows) {
      if (win.closed) continue;
      for (const type of FAREWELL_EVENTS) win[`on${type}`] = win.document[`on${type}`] = null;
    }
    window.name = "";
    if (!keepSession && origin !== "null") clearStorage(sessionOf(window));
  },

  controls() {
    if (phase !== "click") for (const win of windows) win.closed || isolateStorage(win);
    endLoad();
    muteTickers();
    phase = "click";
    return listControls();
  },

  async activate(key) {
    found = new Map();
    await activate(key);
    return settle();
  },

  /** What the last control led to. If the app has moved to another view, that view's links are not this page's. */
  outcome() {
    if (restyled && !cancelledInPlace) currentLinks(found);
    return { links: [...found.values()], moved: cancelledInPlace, changed: restyled };
  },

  showing: () => ({ links: [...currentLinks().values()], moved: false, changed: false }),
  pose: () => pose(),

  /** The address has not changed, so a router that is told to look at it comes back to the page's own view. */
  comeBack() {
    renewBudget();
    dispatch(window, new PopStateEvent("popstate", { state: history.state }));
    dispatch(window, new Event("hashchange"));
    return settle();
  },
};

/** Answers "frame" to have the tab shown, after which "resume" goes on with the same call. */
function call(name, ...args) {
  return new Promise((resolve, reject) => {
    askForFrame = () => resolve("frame");
    if (name !== "resume") underWay = (async () => calls[name](...args))();
    then(underWay, resolve, reject);
  });
}

function topAgent() {
  try {
    return window === top ? null : top[AGENT];
  } catch {
    return null;
  }
}

if (window !== top) {
  if (topAgent()) topAgent().instrument(window);
  else window.alert = window.confirm = window.prompt = window.open = () => null;
} else if (location.protocol !== "about:") {
  defineProperty(window, AGENT, { value: { call, instrument } });
  instrument(window);
  watchDom(document);
  if (!config.draws) {
    // Laid out as ever, but with nothing to paint.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("html { opacity: 0 !important }");
    document.adoptedStyleSheets = [sheet];
  }
  const items = config.localStorage[origin];
  for (const key in items) if (localStorage.getItem(key) === null) localStorage.setItem(key, items[key]);
}
