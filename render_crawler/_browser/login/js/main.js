// Reads what a frame shows of a sign-in. screen.py is the other side.

/* global module, require */

const { ancestorsOf, attributesOf, controlsAmong, descendantsOf, descriptionOf } = require("./elements");
const { fieldsAmong, isCovered, isShown, labelOf, linesOf } = require("./elements");
const { findForm, isCodeField, saysSignIn } = require("./forms");
const words = require("./words");

const ERRORS = "[role=alert], [class*=error i], [id*=error i], [class*=danger i], [class*=invalid-feedback]";
const SPINNERS = "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), [class*=spinner i]";
/** A code is often typed into a box for each digit. */
const FEWEST_DIGIT_BOXES = 4;
/** With this much text, an element is the page and no banner. */
const LONGEST_BANNER = 3000;

function allElements() {
  return document.documentElement ? descendantsOf(document.documentElement) : [];
}

/** @param {Element} control */
function isInConsentBanner(control) {
  return ancestorsOf(control).some((container) => {
    const text = linesOf(container).join(" ");
    const isAboutConsent = words.CONSENT.test(`${attributesOf(container, "id", "class")} ${text}`);
    return isAboutConsent && text.length < LONGEST_BANNER && fieldsAmong(descendantsOf(container)).length === 0;
  });
}

/**
 * The button that closes a consent banner. Declining comes first, since nobody has asked us to agree to anything.
 * @param {Element[]} controls
 */
function consentButtonAmong(controls) {
  for (const answer of [words.DECLINE, words.ACCEPT]) {
    // The last is the innermost, if a whole banner has the pointer of a link.
    const button = controls.findLast((control) => answer.test(labelOf(control)) && isInConsentBanner(control));
    if (button) {
      return button;
    }
  }
  return null;
}

/**
 * The link or button that leads to the form.
 * @param {Element[]} controls
 */
function openerAmong(controls) {
  const isOpener = (/** @type {Element} */ control) =>
    saysSignIn(control) && !words.SIDE_ACTION.test(labelOf(control)) && !control.matches("[type=submit]");
  return controls.find(isOpener) ?? null;
}

/**
 * Hidden ones count, since it is often in a closed menu.
 * @param {Element} element
 */
function signsOut(element) {
  if (!element.matches("a, button, form, input[type=submit], [role=button], [role=menuitem]")) {
    return false;
  }
  const label = element.matches("form") ? "" : labelOf(element);
  return words.SIGN_OUT.test(label) || words.SIGN_OUT.test(attributesOf(element, "href", "action"));
}

/** @param {Element} element */
function isCaptcha(element) {
  const names = attributesOf(element, "id", "class", "name", "src", "title");
  // The badge of an invisible reCAPTCHA asks nothing of the visitor.
  return words.CAPTCHA.test(names) && !/size=invisible|grecaptcha-/.test(names) && isShown(element);
}

/**
 * The texts of the innermost elements that are marked as errors.
 * @param {Element[]} elements
 */
function errorsAmong(elements) {
  const marked = elements.filter((element) => element.matches(ERRORS) && !element.matches("body, a, button"));
  return marked
    .filter((element) => isShown(element) && fieldsAmong(descendantsOf(element)).length === 0)
    .map((element) => linesOf(element).join(" "))
    .filter(Boolean);
}

/** @param {HTMLInputElement} field */
function titleOf(field) {
  return field.labels?.[0]?.innerText.trim() || field.placeholder || field.ariaLabel || field.name || field.id;
}

/** @param {import("./forms").Form} form */
function describe(form) {
  const others = form.fields.filter((field) => field !== form.name && field !== form.password);
  return {
    score: form.score,
    hasName: form.name !== null,
    hasPassword: form.password !== null,
    emptyFields: others.filter((field) => !field.value).map(titleOf),
    complaints: form.fields
      .filter((field) => field.form && !field.form.noValidate && field.validationMessage)
      .map((field) => `${titleOf(field)} - ${field.validationMessage}`),
  };
}

/** The `View` of screen.py. */
function read() {
  const elements = allElements();
  const form = findForm(elements);
  const fields = fieldsAmong(elements);
  const controls = controlsAmong(elements);
  const links = elements.filter((element) => element instanceof HTMLAnchorElement).filter((link) => link.href);
  const questions = fields.filter((field) => !field.value && !words.OTHER_PURPOSE.test(descriptionOf(field)));
  const digitBoxes = fields.filter((field) => field.maxLength === 1);
  const isLoading = document.readyState === "loading";
  return {
    form: form && describe(form),
    lines: document.body ? linesOf(document.body) : [],
    links: links.map((link) => link.pathname + link.hash),
    errors: errorsAmong(elements),
    questions: questions.map(titleOf),
    asksForCode: fields.some(isCodeField) || digitBoxes.length >= FEWEST_DIGIT_BOXES,
    hasCaptcha: elements.some(isCaptcha),
    hasConsentBanner: consentButtonAmong(controls) !== null,
    offersSignIn: openerAmong(controls) !== null,
    offersSignOut: elements.some(signsOut),
    isBusy: isLoading || elements.some((element) => element.matches(SPINNERS) && isShown(element)),
  };
}

/** @param {"name" | "password" | "button" | "consent" | "opener"} part A `Part` of screen.py. */
function find(part) {
  const elements = allElements();
  if (part === "consent") {
    return consentButtonAmong(controlsAmong(elements));
  }
  return part === "opener" ? openerAmong(controlsAmong(elements)) : (findForm(elements)?.[part] ?? null);
}

/** True if the form's fields or its button cannot be reached with the mouse. */
function isFormCovered() {
  const form = findForm(allElements());
  return [form?.name, form?.password, form?.button].some((element) => element && isCovered(element));
}

/** As it is written, and empty if there is none. */
function formAction() {
  const form = findForm(allElements());
  return (form?.password ?? form?.name)?.form?.getAttribute("action") ?? "";
}

function leaveField() {
  if (document.activeElement instanceof HTMLElement) {
    document.activeElement.blur();
  }
}

function usesSessionStorage() {
  return sessionStorage.length > 0;
}

module.exports = { find, formAction, isFormCovered, leaveField, read, usesSessionStorage };
