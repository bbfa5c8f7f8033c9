// Describes the page's forms with the values that they have now. _extract/forms.py makes links of them.

const { MAX_LABEL_LENGTH, labelOf } = require("dom/links");
const { forEachElement } = require("dom/walk");
const { Map, Set, String, getAttribute, matches, selectAll } = require("natives");
const { state } = require("state");
const { shortLine } = require("text");
const { resolveUrl } = require("urls");

const { FormData } = window;

const CONTROL_TAGS = new Set(["input", "select", "textarea", "button"]);
const MAX_FORMS = 200;

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement | HTMLButtonElement} Field */

function describeForms() {
  /** @type {Map<HTMLFormElement, Field[]>} */
  const fieldsByForm = new Map();
  forEachElement((element) => {
    const field = /** @type {Field} */ (element);
    if (element.localName === "form" && !fieldsByForm.has(/** @type {HTMLFormElement} */ (element))) {
      fieldsByForm.set(/** @type {HTMLFormElement} */ (element), []);
    } else if (CONTROL_TAGS.has(element.localName) && field.form) {
      const fields = fieldsByForm.get(field.form) ?? [];
      fields.push(field);
      fieldsByForm.set(field.form, fields);
    }
  });
  // A script may build a form, send it, and take it away again.
  for (const form of state.view.clicking.sentForms) {
    if (!fieldsByForm.has(form)) {
      fieldsByForm.set(form, /** @type {Field[]} */ ([...selectAll(form, [...CONTROL_TAGS].join())]));
    }
  }
  return [...fieldsByForm].slice(0, MAX_FORMS).map(([form, fields]) => describeForm(form, fields));
}

/**
 * A field hides the property of its form that has its name, such as `action`. So only attributes are read.
 * @param {HTMLFormElement} form
 * @param {Field[]} fields
 */
function describeForm(form, fields) {
  const controls = fields.flatMap((field, index) => (matches(field, ":disabled") ? [] : controlsOf(field, index)));
  return {
    action: absolute(getAttribute(form, "action") ?? "", form),
    method: attributeText(form, "method"),
    charsets: `${attributeText(form, "accept-charset")} ${form.ownerDocument.characterSet}`,
    names: ["aria-label", "id", "name"].map((name) => attributeText(form, name)),
    controls: [...controls, ...entriesByScripts(form, fields)],
  };
}

/**
 * @param {Field} field
 * @param {number} index Its place in the form.
 * @returns {object[]}
 */
function controlsOf(field, index) {
  const name = wellFormed(field.name);
  const value = wellFormed(field.value);
  const { checked } = /** @type {HTMLInputElement} */ (field);
  switch (field.type) {
    case "select-one":
    case "select-multiple":
      return optionsOf(/** @type {HTMLSelectElement} */ (field), `select ${index}`);
    case "button":
    case "reset":
      return [];
    case "submit":
    case "image":
      return [buttonOf(field)];
    case "password":
      return [{ kind: "password", name }];
    case "radio":
      return [{ kind: "choice", name, value, on: checked, group: `radio ${name}` }];
    case "checkbox":
      return [{ kind: "field", name, value, on: checked }];
    default:
      return [{ kind: "field", name, value, on: true }];
  }
}

/**
 * @param {HTMLSelectElement} select
 * @param {string} group
 */
function optionsOf(select, group) {
  const enabled = [...select.options].filter((option) => !matches(option, ":disabled"));
  return enabled.map((option) => ({
    kind: "choice",
    name: wellFormed(select.name),
    value: wellFormed(option.value),
    on: option.selected,
    label: shortLine(option.text, MAX_LABEL_LENGTH),
    group,
  }));
}

/** @param {Field} button */
function buttonOf(button) {
  const isInput = button.localName === "input";
  const action = getAttribute(button, "formaction");
  return {
    kind: button.type,
    name: wellFormed(button.name),
    value: isInput && getAttribute(button, "value") === null ? "Submit" : wellFormed(button.value),
    label: (isInput && shortLine(button.value, MAX_LABEL_LENGTH)) || labelOf(button),
    action: action === null ? null : absolute(action, button),
    method: attributeText(button, "formmethod"),
  };
}

/**
 * What custom elements and listeners for `formdata` add.
 * @param {HTMLFormElement} form
 * @param {Field[]} fields
 */
function entriesByScripts(form, fields) {
  const ownNames = new Set(fields.map((field) => field.name));
  return [...new FormData(form)]
    .filter(([name, value]) => !ownNames.has(name) && typeof value === "string")
    .map(([name, value]) => ({ kind: "field", name, value, on: true }));
}

/**
 * An empty action stands for the page itself, whatever its <base> says.
 * @param {string} action
 * @param {Element} element
 */
function absolute(action, element) {
  if (action) {
    return resolveUrl(action, element.baseURI)?.href ?? "";
  }
  // Scrolling may have changed the address.
  return element.ownerDocument === document ? state.view.url : element.ownerDocument.URL;
}

/**
 * @param {Element} element
 * @param {string} name
 */
function attributeText(element, name) {
  return wellFormed(getAttribute(element, name) ?? "");
}

/** @param {unknown} text */
function wellFormed(text) {
  return String(text).toWellFormed();
}

module.exports = { describeForms };
