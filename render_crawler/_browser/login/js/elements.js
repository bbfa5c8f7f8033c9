// Elements as a person sees them: across shadow roots, and without those that are hidden.

/* global module */

/** In pixels. A decoy field for robots is often shrunk to a dot. */
const SMALLEST_SIDE = 4;
const BUTTONS = "button, input[type=submit], input[type=image], input[type=button], [role=button]";

/**
 * @param {Element} element
 * @returns {Element[]}
 */
function childrenOf(element) {
  const slotted = element instanceof HTMLSlotElement ? element.assignedElements() : [];
  // A form's fields hide those of its properties that have their name.
  const own = Reflect.get(Element.prototype, "children", element);
  return slotted.length > 0 ? slotted : [...(element.shadowRoot?.children ?? own)];
}

/**
 * In the order in which they are shown.
 * @param {Element} root
 * @returns {Element[]}
 */
function descendantsOf(root) {
  return childrenOf(root).flatMap((child) => [child, ...descendantsOf(child)]);
}

/**
 * The nearest first.
 * @param {Element} element
 * @returns {Element[]}
 */
function ancestorsOf(element) {
  const container = element.assignedSlot ?? element.parentNode;
  const parent = container instanceof ShadowRoot ? container.host : container;
  return parent instanceof Element ? [parent, ...ancestorsOf(parent)] : [];
}

/** @param {Element} element */
function isTiny(element) {
  const box = element.getBoundingClientRect();
  return box.width < SMALLEST_SIDE || box.height < SMALLEST_SIDE;
}

/** @param {Element} element */
function hidesItsContents(element) {
  const style = getComputedStyle(element);
  const isClippedAway = /^rect\([01]px, [01]px/.test(style.clip) || /^inset\((50|100)%/.test(style.clipPath);
  // The overflow of these two applies to the window.
  const isWholePage = element === document.body || element === document.documentElement;
  return isClippedAway || (!isWholePage && style.overflow !== "visible" && isTiny(element));
}

/** @param {Element} element */
function isShown(element) {
  if (!element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true }) || isTiny(element)) {
    return false;
  }
  const box = element.getBoundingClientRect();
  const isOffPage = box.right + scrollX <= 0 || box.left + scrollX >= innerWidth * 2 || box.bottom + scrollY <= 0;
  return !isOffPage && ![element, ...ancestorsOf(element)].some(hidesItsContents);
}

/**
 * True if something else, such as a dialog's backdrop, would take a click on it.
 * @param {Element} element
 */
function isCovered(element) {
  element.scrollIntoView({ block: "center", behavior: "instant" });
  const box = element.getBoundingClientRect();
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const top = root.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
  return top === null || ![top, ...ancestorsOf(top)].includes(element);
}

/**
 * @param {Element} element
 * @param {string[]} names
 */
function attributesOf(element, ...names) {
  return names.map((name) => element.getAttribute(name) ?? "").join(" ");
}

/**
 * What a button or a link says.
 * @param {Element} element
 */
function labelOf(element) {
  const slots = descendantsOf(element).filter((inner) => inner instanceof HTMLSlotElement);
  const nodes = [element, ...slots.flatMap((slot) => slot.assignedNodes())];
  const text = nodes.map((node) => node.textContent).join(" ");
  const written = element instanceof HTMLInputElement ? attributesOf(element, "value", "alt") : text;
  return (written.trim() || attributesOf(element, "aria-label", "title")).replace(/\s+/g, " ").trim();
}

/**
 * All the words that say what a field is for.
 * @param {HTMLInputElement} field
 */
function descriptionOf(field) {
  const labels = [...(field.labels ?? [])].map((label) => label.textContent);
  return [attributesOf(field, "type", "name", "id", "autocomplete", "placeholder", "aria-label"), ...labels].join(" ");
}

/**
 * The visible text, a line for each block.
 * @param {Element} root
 */
function linesOf(root) {
  const inShadowRoots = [root, ...descendantsOf(root)].flatMap((element) => [...(element.shadowRoot?.children ?? [])]);
  return [root, ...inShadowRoots.filter((element) => element.checkVisibility())]
    .flatMap((element) => (element instanceof HTMLElement ? element.innerText.split("\n") : []))
    .map((line) => line.trim())
    .filter(Boolean);
}

/**
 * The shown fields that take a line of text or a password.
 * @param {Element[]} elements
 */
function fieldsAmong(elements) {
  return elements
    .filter((element) => element instanceof HTMLInputElement)
    .filter((field) => ["text", "email", "tel", "number", "password"].includes(field.type))
    .filter((field) => !field.matches("[aria-hidden=true][tabindex='-1']") && isShown(field));
}

/** @param {Element[]} elements */
function buttonsAmong(elements) {
  return elements.filter((element) => element.matches(BUTTONS) && isShown(element));
}

/**
 * Also links, and whatever else has the pointer of one.
 * @param {Element[]} elements
 */
function controlsAmong(elements) {
  return elements
    .filter((element) => element.matches(`${BUTTONS}, a`) || getComputedStyle(element).cursor === "pointer")
    .filter(isShown);
}

module.exports = {
  ancestorsOf,
  attributesOf,
  buttonsAmong,
  controlsAmong,
  descendantsOf,
  descriptionOf,
  fieldsAmong,
  isCovered,
  isShown,
  labelOf,
  linesOf,
};
