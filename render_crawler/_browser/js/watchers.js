// What the page listens to, and whether its DOM has changed.

const CLICK_EVENTS = new Set(["click", "mousedown", "mouseup", "pointerdown", "pointerup"]);
const HOVER_EVENTS = new Set(["mouseenter", "mouseover", "pointerenter", "pointerover"]);
// A handler for these could hang, or write, while the tab moves on to the next page.
const FAREWELL_EVENTS = new Set(["beforeunload", "unload", "pagehide", "visibilitychange"]);

const scrollListeners = new Set();
const scrollCapturers = new Set();
const pointerListeners = new WeakSet();
const clickListeners = new WeakSet();
const hoverListeners = new WeakSet();
// Framework roots that listen to every event there is, which says nothing about what the page does with one.
const delegators = new WeakSet();
const shadowRoots = new WeakMap();
const windows = new Set();
let wroteCookies = false;
let changes = 0;

const domWatcher = new MutationObserver((records) => {
  changes++;
  removeSpeculationRules(records);
  if (config.imagesAreOff) announceImagesIn(records);
});
const watchDom = (root) => domWatcher.observe(root, { childList: true, subtree: true, attributeFilter: ["href", "src"] });

function noteListener(target, type, options) {
  if (type === "scroll" || type === "scrollend") (options === true || options?.capture ? scrollCapturers : scrollListeners).add(target);
  else if (type === "mousemove") pointerListeners.add(target);
  else if (type === "volumechange") delegators.add(target);
  else if (CLICK_EVENTS.has(type)) clickListeners.add(target);
  else if (HOVER_EVENTS.has(type)) hoverListeners.add(target);
  else namedEventListened(target, type);
}

function installWatchers(win) {
  windows.add(win);
  const { set } = getOwnPropertyDescriptor(win.Document.prototype, "cookie");
  defineProperty(win.Document.prototype, "cookie", {
    set(line) {
      wroteCookies = true;
      apply(set, this, [line]);
    },
  });
  for (const name of ["set", "delete"]) watchMethod(win.CookieStore?.prototype, name, () => (wroteCookies = true));
  wrap(win.EventTarget.prototype, "addEventListener", (add) => function (type, listener, options) {
    if (FAREWELL_EVENTS.has(type)) return;
    apply(add, this, arguments);
    noteListener(this ?? win, type, options);
  });
  wrap(win.Element.prototype, "attachShadow", (attach) => function () {
    const root = apply(attach, this, arguments);
    shadowRoots.set(this, root);
    watchDom(root);
    return root;
  });
}
