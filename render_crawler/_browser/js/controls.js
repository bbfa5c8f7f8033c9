// Finds and works the page's controls for --click. Which to try, and in what order, is decided in clicking.py.

const CONTROL = `${CLICKABLE}, a, input[type=button], input[type=checkbox], input[type=radio], [aria-haspopup], [aria-expanded],
  [role=option], [role=treeitem], [role=combobox], [role=menuitemradio], [data-href], [data-url]`;
const SITE_CHROME = "header, nav, footer, aside, [role=banner], [role=navigation], [role=contentinfo]";
const MENU = "nav, [role=menu], [role=menubar], [role=navigation]";
const CONTROLS_LISTED = 1000;
const OPTIONS_PER_SELECT = 50;
const HOVER = ["pointerover", "pointerenter", "mouseover", "mouseenter", "pointermove", "mousemove"];
const PRESS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];

let controls = new Map();
// Any change at all, a class included, may show another control.
let restyled = false;
const restyleWatcher = new MutationObserver(() => (restyled = true));

function submitsForm(element) {
  const button = closest(element, "button, input");
  return button?.form && /^(submit|reset|image)$/.test(button.type);
}

/** True for `href="#"` and the like. A jump to a heading is none, unless it is marked or wired as a control. */
function actsAsButton(link) {
  const href = attribute(link, "href").trim();
  if (targetOf(link) || !/^(#|javascript:)/i.test(href)) return false;
  const jumps = href[0] === "#" && (link.ownerDocument.getElementById(href.slice(1)) || link.ownerDocument.getElementsByName(href.slice(1)).length);
  return !jumps || !!link.onclick || matches(link, "[role], [aria-expanded], [aria-controls], [data-toggle], [data-bs-toggle]");
}

/** Frameworks listen at their root, which hides what reacts; so every item of a menu under such a root is pointed at. */
function isHoveredFromAbove(element) {
  if (!closest(element, MENU)) return false;
  for (let node = element.parentNode; node; node = node.parentNode ?? node.host) if (hoverListeners.has(node)) return true;
  return false;
}

/** "click", "hover" or null. */
function actionFor(element) {
  if (matches(element, "html, body, option, label, :disabled, [aria-disabled=true]") || delegators.has(element)) return null;
  const hovers = hoverListeners.has(element) || element.onmouseenter || element.onmouseover || matches(element, "[aria-haspopup]");
  const link = closest(element, "a[href]");
  // A real link is followed anyway, but a button inside it, or pointing at it, may open a menu.
  if (link && !matches(element, "button") && !actsAsButton(link)) return hovers || (link === element && isHoveredFromAbove(link)) ? "hover" : null;
  if (matches(element, CONTROL) || element.onclick || element.onmousedown || clickListeners.has(element)) return submitsForm(element) ? null : "click";
  const points = (node) => node && getComputedStyle(node).cursor === "pointer";
  if (points(element) && !points(element.parentElement)) return submitsForm(element) ? null : "click";
  return hovers || (matches(element, "li, nav > *, nav > * > *") && !select(element, "a").length && isHoveredFromAbove(element)) ? "hover" : null;
}

/** The nearest text around a control, which tells one "Details" button from the next. */
function surroundings(element, label) {
  for (let node = element.parentElement, n = 0; node && node !== document.body && n < 3; node = node.parentElement, n++) {
    const text = tidy(textOf(node), 2 * LINK_TEXT);
    if (text.length >= 2 * LINK_TEXT) break;
    if (text !== label) return text.slice(0, 40);
  }
  return "";
}

function listControls() {
  controls = new Map();
  restyled = false;
  const watched = new Set();
  const listed = [];
  const counts = new Map();
  const add = (element, action, label, option) => {
    const name = `${element.localName}#${element.id.replace(/.*\d.*/, "")}|${label}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    const naming = ["id", "class", "name", "aria-label", "title", "data-action", "data-testid", "onclick"].map((key) => attribute(element, key) ?? "");
    const icons = [...select(element, "svg, i, img")].slice(0, 3).map((icon) => ["class", "alt", "data-testid"].map((key) => attribute(icon, key)).join(" "));
    const key = `${name}|${surroundings(element, label)}|${counts.get(name)}`.toWellFormed();
    controls.set(key, { element, action, label, option });
    listed.push({
      key,
      name: `${name}|${counts.get(name)}`.toWellFormed(),
      // A card's whole text may mention anything; only a short label says what a control does.
      description: tidy([label.length < 60 ? label : "", ...naming, ...icons].join(" "), 1000),
      chrome: !!closest(element, SITE_CHROME) && !closest(element, "main, article"),
    });
  };
  walk((element) => {
    watched.add(element.getRootNode());
    if (listed.length >= CONTROLS_LISTED || typeof element.id !== "string") return;
    const action = actionFor(element);
    // A menu that opens by CSS alone never opens for us, so what it holds counts as visible.
    if (!action || !(element.checkVisibility({ visibilityProperty: true }) || closest(element, MENU))) return;
    if (element.localName !== "select") return add(element, action, labelOf(element) || tidy(element.value ?? "", LINK_TEXT));
    for (const option of [...element.options].slice(0, OPTIONS_PER_SELECT)) {
      if (!option.disabled) add(element, "select", tidy(option.text, LINK_TEXT), option);
    }
  });
  for (const root of watched) restyleWatcher.observe(root, { attributes: true, childList: true, characterData: true, subtree: true });
  return listed;
}

function fire(element, types) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const win = element.ownerDocument.defaultView;
  for (const type of types) {
    const bubbles = !type.endsWith("enter");
    const init = { bubbles, cancelable: true, composed: true, view: win, clientX: left + width / 2, clientY: top + height / 2 };
    const more = { pointerType: "mouse", isPrimary: true, width: 1, height: 1, detail: 1, buttons: +type.endsWith("down") };
    dispatch(element, new (type.startsWith("mouse") ? win.MouseEvent : win.PointerEvent)(type, { ...init, ...more }));
  }
}

/** Works a control from the last listing. Events go straight to it, so no overlay is in the way. */
async function activate(key) {
  const { element, action, label, option } = controls.get(key);
  activeLabel = label;
  cancelledInPlace = false;
  renewBudget();
  if (action === "select") {
    option.selected = true;
    for (const type of ["input", "change"]) dispatch(element, new Event(type, { bubbles: true, composed: true }));
    return;
  }
  const before = changes;
  fire(element, HOVER);
  await untilQuiet();
  // If pointing opened a menu, the click may close it again.
  if (changes !== before) harvest();
  if (action === "click") fire(element, PRESS);
  // Ticking a box shows things by CSS alone.
  restyled ||= matches(element, "input, [popovertarget]");
}
