// The rules that scripts give a style sheet directly, which are nowhere in the page's HTML.

const { Map, String, apply, matches, realGetComputedStyle, selectAll, textOf } = require("natives");
const { watchGetter, watchMethod, wrapMethod } = require("patching");
const { state } = require("state");

/** How the browser writes a part of a shorthand with `var()`, once another part has been overridden. */
const LOST_VALUE = /: ;/;
const UNDEFINED_ELEMENT = ":not(:defined)";
const HIDING_PROPERTIES = ["display", "visibility", "opacity"];

function watchStyleSheets() {
  const { editedSheets, readRules, styleSources } = state.prerendering;
  const { prototype } = CSSStyleSheet;
  wrapMethod(prototype, "insertRule", (insertRule) => {
    return function (...args) {
      const index = apply(insertRule, this, args);
      editedSheets.add(this);
      styleSources.set(this.cssRules[index], String(args[0]));
      return index;
    };
  });
  for (const method of /** @type {const} */ (["addRule", "deleteRule", "removeRule"])) {
    watchMethod(prototype, method, (sheet) => editedSheets.add(sheet));
  }
  for (const method of /** @type {const} */ (["insertRule", "deleteRule"])) {
    watchMethod(CSSGroupingRule.prototype, method, ({ parentStyleSheet }) => {
      if (parentStyleSheet) {
        editedSheets.add(parentStyleSheet);
      }
    });
  }
  watchGetter(CSSStyleRule.prototype, "style", (rule) => {
    if (rule.parentStyleSheet && !styleSources.has(rule)) {
      readRules.set(rule, readRules.get(rule) ?? rule.cssText);
    }
  });
  for (const method of /** @type {const} */ (["replace", "replaceSync"])) {
    watchMethod(prototype, method, (sheet, [text]) => {
      editedSheets.delete(sheet);
      styleSources.set(sheet, String(text));
    });
  }
}

/** @param {HTMLStyleElement} element */
function cssOfStyleElement(element) {
  const { sheet } = element;
  if (sheet?.disabled) {
    return "";
  }
  return sheet && isEdited(sheet) ? cssOfRules([...sheet.cssRules]) : (textOf(element) ?? "");
}

/** @param {CSSStyleSheet} sheet */
function isEdited(sheet) {
  const { editedSheets, readRules } = state.prerendering;
  return (
    editedSheets.has(sheet) || [...readRules.keys()].some((rule) => rule.parentStyleSheet === sheet && hasChanged(rule))
  );
}

/** @param {CSSRule} rule */
function hasChanged(rule) {
  const firstText = state.prerendering.readRules.get(rule);
  return firstText !== undefined && firstText !== rule.cssText;
}

/**
 * The file's own rules are left to the file.
 * @param {HTMLLinkElement} link
 */
function cssAddedToLink({ sheet }) {
  if (!sheet || sheet.disabled || !isEdited(sheet)) {
    return "";
  }
  return cssOfRules(rulesOf(sheet).filter((rule) => state.prerendering.styleSources.has(rule) || hasChanged(rule)));
}

/** @param {Document | ShadowRoot} root */
function adoptedSheets(root) {
  return root.adoptedStyleSheets.filter((sheet) => !sheet.disabled && sheet !== state.rendering.transparentSheet);
}

/** @param {CSSStyleSheet} sheet */
function cssOfConstructedSheet(sheet) {
  let css = cssOfRules([...sheet.cssRules]);
  if (LOST_VALUE.test(css) && !isEdited(sheet)) {
    css = state.prerendering.styleSources.get(sheet) ?? css;
  }
  return css && sheet.media.length > 0 ? `@media ${sheet.media.mediaText} {\n${css}\n}` : css;
}

/** @param {CSSRule[]} rules */
function cssOfRules(rules) {
  return rules.map(cssOfRule).join("\n");
}

/** @param {CSSRule} rule */
function cssOfRule(rule) {
  const css = rule.cssText;
  return LOST_VALUE.test(css) ? (state.prerendering.styleSources.get(rule) ?? css) : css;
}

/** @param {CSSStyleSheet} sheet */
function rulesOf(sheet) {
  try {
    return [...sheet.cssRules];
  } catch {
    // It is of another origin.
    return [];
  }
}

/** Many pages hide their custom elements until a script defines them. These rules show them, and lapse then. */
function cssForUndefinedElements() {
  const hosts = [...selectAll(document, ":defined")].filter((element) => element.localName.includes("-"));
  const rules = hosts.length > 0 ? [...document.styleSheets].flatMap(rulesOf) : [];
  const hidingRules = rules.filter(hidesUndefinedElements);
  const firstOfEachTag = new Map(hosts.toReversed().map((host) => [host.localName, host]));
  const hidden = [...firstOfEachTag.values()].flatMap((host) => {
    const properties = HIDING_PROPERTIES.filter((name) => hidingRules.some((rule) => sets(rule, name, host)));
    const style = realGetComputedStyle(host);
    const values = properties.map((name) => `${name}: ${valueForAll(name, style)} !important`);
    return values.length > 0 ? [`${host.localName}${UNDEFINED_ELEMENT}:not([hidden]) { ${values.join("; ")} }`] : [];
  });
  return hidden.join("\n");
}

/**
 * @param {CSSRule} rule
 * @returns {rule is CSSStyleRule}
 */
function hidesUndefinedElements(rule) {
  return rule instanceof CSSStyleRule && rule.selectorText.includes(UNDEFINED_ELEMENT);
}

/**
 * @param {CSSStyleRule} rule
 * @param {string} property
 * @param {Element} element
 */
function sets(rule, property, element) {
  const selector = rule.selectorText.replaceAll(UNDEFINED_ELEMENT, ":defined");
  return rule.style.getPropertyValue(property) !== "" && matches(element, selector);
}

/**
 * @param {string} property
 * @param {CSSStyleDeclaration} style
 */
function valueForAll(property, style) {
  // An element in a closed menu stays as hidden as the menu.
  return property === "visibility" ? "inherit" : style.getPropertyValue(property);
}

module.exports = {
  adoptedSheets,
  cssAddedToLink,
  cssForUndefinedElements,
  cssOfConstructedSheet,
  cssOfStyleElement,
  watchStyleSheets,
};
