// Finds the sign-in form among a page's fields, with or without a <form> element.

/* global module, require */

const { ancestorsOf, attributesOf, buttonsAmong, controlsAmong } = require("./elements");
const { descendantsOf, descriptionOf, fieldsAmong, labelOf, linesOf } = require("./elements");
const words = require("./words");

/**
 * @typedef {object} Form
 * @property {HTMLInputElement | null} name
 * @property {HTMLInputElement | null} password
 * @property {Element | null} button
 * @property {HTMLInputElement[]} fields All that it shows.
 * @property {number} score How many signs say that it is for signing in, less those that say otherwise.
 */

/** A longer label is a sentence. */
const LONGEST_LABEL = 40;

/** @param {Element} element */
function formElementOf(element) {
  return ancestorsOf(element).find((ancestor) => ancestor instanceof HTMLFormElement) ?? null;
}

/** @param {Element} element */
function saysSignIn(element) {
  const label = labelOf(element);
  return label.length <= LONGEST_LABEL && words.SIGN_IN.test(label);
}

/** @param {Element} button */
function rankOf(button) {
  const submits = button.matches("[type=submit], [type=image], form button:not([type])");
  const saysNext = words.NEXT.test(labelOf(button));
  const saysSignUp = words.SIGN_UP.test(labelOf(button));
  return (submits ? 4 : 0) + (saysSignIn(button) ? 3 : 0) + (saysNext ? 2 : 0) - (saysSignUp ? 0.5 : 0);
}

/**
 * The button in `container` that would send the field. One before the field is a tab or belongs to something else.
 * @param {HTMLInputElement} field
 * @param {Element} container
 */
function buttonIn(container, field) {
  const elements = descendantsOf(container);
  const later = elements.slice(elements.indexOf(field) + 1);
  const named = controlsAmong(later).filter((control) => saysSignIn(control) && !control.matches("a[href^='/']"));
  const candidates = [...buttonsAmong(later), ...named]
    .filter((button) => !words.SIDE_ACTION.test(labelOf(button)))
    .filter((button) => /\p{L}/u.test(labelOf(button)) || rankOf(button) > 0);
  return candidates.sort((one, other) => rankOf(other) - rankOf(one))[0] ?? null;
}

/**
 * The nearest wins, since some frameworks put a whole page into one <form>.
 * @param {HTMLInputElement} field
 */
function buttonFor(field) {
  const form = formElementOf(field);
  /** @type {Element | null} */
  let unnamed = null;
  for (const container of ancestorsOf(field)) {
    const button = buttonIn(container, field);
    if (button && rankOf(button) !== 0) {
      return button;
    }
    // It may only show the password, so a better one is looked for as long as no other form's fields come into view.
    unnamed ??= button;
    const hasOtherFields = fieldsAmong(descendantsOf(container)).length > 2;
    if (container === form || (unnamed && (hasOtherFields || words.OTHER_PURPOSE.test(labelOf(unnamed))))) {
      break;
    }
  }
  const outside = [...(form?.elements ?? [])].filter((element) => element.matches("[form][type=submit]"));
  return outside[0] ?? unnamed;
}

/**
 * @param {HTMLInputElement} field
 * @param {Element | null} button The one that sends it.
 */
function hasOtherPurpose(field, button) {
  const isInSearch = ancestorsOf(field).some((ancestor) => ancestor.matches("search, [role=search]"));
  const ownWords = attributesOf(field, "name", "id", "placeholder", "aria-label");
  return isInSearch || words.OTHER_PURPOSE.test(`${ownWords} ${button ? labelOf(button) : ""}`);
}

/**
 * How surely the field takes a user name.
 * @param {HTMLInputElement} field
 */
function nameRankOf(field) {
  return field.autocomplete.includes("username") ? 2 : Number(words.USER_NAME.test(descriptionOf(field)));
}

/** @param {HTMLInputElement[]} fields In the page's order. Of equals, the last is the nearest to the password. */
function nameAmong(fields) {
  const candidates = fields.filter((field) => field.type !== "password" && !words.CAPTCHA.test(descriptionOf(field)));
  return candidates.sort((one, other) => nameRankOf(one) - nameRankOf(other)).at(-1) ?? null;
}

/**
 * Null if the field belongs to a form for something else, such as signing up.
 * @param {HTMLInputElement} field A password field, or the name field of a first step.
 * @param {Map<HTMLInputElement, Element | null>} buttons The button of each field of the page.
 * @returns {Form | null}
 */
function formAround(field, buttons) {
  const button = buttons.get(field) ?? null;
  const element = formElementOf(field);
  const fields = [...buttons.keys()]
    .filter((other) => buttons.get(other) === button && formElementOf(other) === element)
    .filter((other) => !hasOtherPurpose(other, button));
  const passwords = fields.filter((other) => other.type === "password");
  const password = passwords[0] ?? null;
  const name = nameAmong(password ? fields.slice(0, fields.indexOf(password)) : fields);
  const label = button ? labelOf(button) : "";
  const signsUp = words.SIGN_UP.test(label) && !words.SIGN_IN.test(label);
  const repeatsPassword = passwords.filter((other) => !isCodeField(other)).length > 1;
  if (field !== (password ?? name) || signsUp || repeatsPassword) {
    return null;
  }
  const form = { name, password, button, fields, score: 0 };
  form.score = password ? passwordStepScore(form, password) : nameStepScore(form, field);
  return form.score > 0 ? form : null;
}

/**
 * The names and the first heading of the smallest element that holds the form and has any.
 * @param {HTMLInputElement} field
 */
function surroundingsOf(field) {
  const element = formElementOf(field);
  const names = element ? attributesOf(element, "id", "name", "class", "action", "aria-label") : "";
  for (const container of ancestorsOf(field)) {
    const elements = descendantsOf(container);
    const before = elements.slice(0, elements.indexOf(field));
    const heading = before.findLast((other) => other.matches("h1, h2, h3, h4, legend"));
    if (heading) {
      return `${names} ${linesOf(heading).join(" ")}`;
    }
  }
  return names;
}

/**
 * @param {Form} form
 * @param {HTMLInputElement} password
 */
function passwordStepScore(form, password) {
  const surroundings = surroundingsOf(password);
  const isCalledSignIn = words.SIGN_IN.test(surroundings);
  const signs = [
    3,
    form.button && saysSignIn(form.button) ? 3 : 0,
    password.autocomplete.includes("current-password") ? 2 : 0,
    isCalledSignIn ? 1 : 0,
    // Some sign-in forms use this value too, to keep browsers from filling them in.
    password.autocomplete.includes("new-password") ? -3 : 0,
    words.SIGN_UP.test(surroundings) && !isCalledSignIn ? -3 : 0,
    form.fields.length > 2 ? -1 : 0,
  ];
  return signs.reduce((sum, sign) => sum + sign);
}

/**
 * @param {Form} form
 * @param {HTMLInputElement} name
 */
function nameStepScore(form, name) {
  const surroundings = surroundingsOf(name);
  const isCalledSignIn = words.SIGN_IN.test(surroundings);
  const isCalledOtherwise = words.SIGN_UP.test(surroundings) || words.OTHER_PURPOSE.test(surroundings);
  if (form.fields.length > 2 || (isCalledOtherwise && !isCalledSignIn) || isCodeField(name)) {
    return 0;
  }
  const label = form.button ? labelOf(form.button) : "";
  const signs = [
    nameRankOf(name) === 2,
    isCalledSignIn || words.SIGN_IN.test(label),
    words.NEXT.test(label) || words.SIGN_IN.test(label),
    nameRankOf(name) > 0 && words.SIGN_IN.test(`${location.pathname} ${location.hash} ${document.title}`),
  ];
  // An e-mail field and "Continue" can be anything, such as a checkout, so one sign alone counts for little.
  return nameRankOf(name) > 0 || isCalledSignIn ? signs.filter(Boolean).length : 0;
}

/** @param {HTMLInputElement} field */
function isCodeField(field) {
  return words.ONE_TIME_CODE.test(descriptionOf(field));
}

/**
 * The likeliest sign-in form of this frame.
 * @param {Element[]} elements All of the frame's.
 */
function findForm(elements) {
  const fields = fieldsAmong(elements);
  const buttons = new Map(fields.map((field) => [field, buttonFor(field)]));
  const forms = fields.flatMap((field) => formAround(field, buttons) ?? []);
  return forms.sort((one, other) => other.score - one.score)[0] ?? null;
}

module.exports = { findForm, isCodeField, saysSignIn };
