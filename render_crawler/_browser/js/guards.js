// Keeps the page where it is, and closes the ways round the crawl's rules.

const ERRORS = 20;

// Set when the loading page tries to leave: {url, reload}.
let departure = null;
// Set while an address is being offered to the app's router; true once the browser would have loaded it instead.
let offerDeclined = null;
let reloadsAreOver = false;
let cancelledInPlace = false;
let errors = new Set();

const withoutAnchor = (url) => url.replace(/#(?![/!]).*/, "");

function onNavigate(event) {
  const { url, sameDocument } = event.destination;
  const elsewhere = withoutAnchor(url) !== withoutAnchor(location.href);
  if (sameDocument && !(phase === "click" && elsewhere)) {
    if (phase === "scroll" && elsewhere) noteAttempt(url);
    stir();
    return;
  }
  event.preventDefault();
  cancelledInPlace ||= sameDocument;
  if (offerDeclined !== null) offerDeclined = true;
  else if (!/^https?:/.test(url) || event.formData) return;
  else if (phase !== "load" || event.downloadRequest !== null) elsewhere && noteAttempt(url);
  else if (elsewhere || !reloadsAreOver) {
    departure = { url, reload: !elsewhere };
    wake?.();
  }
}

function removeSpeculationRules(records) {
  for (const { addedNodes } of records) {
    for (const node of addedNodes) if (node.localName === "script" && /speculationrules/i.test(node.type)) node.remove();
  }
}

function noteError(message) {
  if (phase === "load" && errors.size < ERRORS) errors.add(tidy(message, 300));
}

/** A window that acts as if the popup had opened. Where it is sent is a link. */
function inertWindow(win) {
  const go = (address) => void (address && noteAttempt(absolute(address, win.document.baseURI)?.href));
  const place = { assign: go, replace: go, set href(address) { go(address); } };
  const nothing = () => {};
  return {
    go, closed: false, opener: null, focus: nothing, blur: nothing, close: nothing, postMessage: nothing,
    document: win.document.implementation.createHTMLDocument(),
    get location() { return place; },
    set location(address) { go(address); },
  };
}

/** Storage and cookies are shared by every page of the crawl, so what a click stores goes no further than its page. */
function isolateStorage(win) {
  const written = new Map();
  const storage = win.Storage.prototype;
  wrap(storage, "getItem", (get) => function (key) {
    return written.has(String(key)) ? written.get(String(key)) : apply(get, this, arguments);
  });
  storage.setItem = (key, value) => void written.set(String(key), String(value));
  storage.removeItem = (key) => void written.set(String(key), null);
  storage.clear = () => {};
  for (const name of win.origin === "null" ? [] : ["localStorage", "sessionStorage"]) {
    const value = new Proxy(win[name], {
      get: (real, key) => written.get(key) ?? (typeof real[key] === "function" ? real[key].bind(real) : real[key]),
      set: (_, key, item) => !!written.set(key, String(item)),
      deleteProperty: (_, key) => !!written.set(key, null),
    });
    defineProperty(win, name, { value });
  }
  defineProperty(win.Document.prototype, "cookie", { set() {} });
}

function installGuards(win) {
  // Apps put off fetching and rendering while they believe that nobody is looking.
  for (const [name, value] of [["hidden", false], ["webkitHidden", false], ["visibilityState", "visible"]]) {
    defineProperty(win.Document.prototype, name, { get: () => value });
  }
  win.Document.prototype.hasFocus = () => true;
  win.alert = win.print = win.close = () => {};
  // Yes lets a page past its own gate; after a click, it could agree to anything.
  win.confirm = () => phase === "load";
  win.prompt = (_, suggestion) => (phase === "load" ? suggestion ?? "" : null);
  win.History.prototype.back = win.History.prototype.forward = win.History.prototype.go = () => {};
  win.open = (address, target) => {
    if (address && /^_(self|top|parent)$/.test(target)) win.top.location.href = absolute(address, win.document.baseURI);
    const popup = inertWindow(win);
    if (!/^_(self|top|parent)$/.test(target)) popup.go(address);
    return popup;
  };
  const opensElsewhere = (link) => link && (link.hasAttribute("download") || !/^(|_self|_top|_parent)$/.test(link.target));
  wrap(win.HTMLElement.prototype, "click", (click) => function () {
    if (this.localName === "a" && opensElsewhere(this)) noteAttempt(this.href);
    else apply(click, this, arguments);
  });
  listen(win, "submit", (event) => (phase === "click" || event.target.target) && event.preventDefault(), true);
  wrap(win.HTMLFormElement.prototype, "submit", (submit) => function () {
    if (phase === "load" && !attribute(this, "target")) apply(submit, this, arguments);
  });

  // Workers that outlive the page would answer and make requests where the crawl cannot see them.
  delete win.SharedWorker;
  const container = win.ServiceWorkerContainer?.prototype;
  if (container) {
    const nothing = async () => null;
    const registration = async () => Object.assign(new EventTarget(), {
      scope: `${win.origin}/`, update: nothing, unregister: nothing, showNotification: nothing, sync: { register: nothing },
      active: Object.assign(new EventTarget(), { state: "activated", postMessage: nothing }),
      pushManager: { getSubscription: nothing, permissionState: async () => "denied" },
    });
    container.register = registration;
    defineProperty(container, "ready", { get: registration });
  }

  if (win !== window) return;
  listen(navigation, "navigate", onNavigate);
  listen(win, "error", (event) => event.message && !/^ResizeObserver loop/.test(event.message) && noteError(event.message));
  listen(win, "unhandledrejection", ({ reason }) => reason?.name !== "AbortError" && noteError(`Uncaught (in promise) ${reason}`));
}
