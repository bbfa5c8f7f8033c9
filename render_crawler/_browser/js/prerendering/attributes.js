// The attributes that an element has in a copy of the page.

const { isTag } = require("dom/elements");
const { Map, attributesOf, matches } = require("natives");
const { attributesWithoutLock } = require("prerendering/consent-locks");
const { attributeWithPaths } = require("prerendering/own-addresses");
const { attributesWithoutScrolling } = require("prerendering/scrolling-traces");

const FIELD_WITHOUT_TEXT = "[type=password i], [type=file i], [type=checkbox i], [type=radio i]";
/** These only show what their address names. Any other element leads there, or plays it. */
const SHOWS_ITS_ADDRESS = "img, image, picture > source, link";

/**
 * @param {Element} element
 * @param {boolean} pageHasBanner
 * @param {string | undefined} addedStyle
 * @returns {Map<string, string | null>} Null for one that is left out.
 */
function attributesInCopy(element, pageHasBanner, addedStyle) {
  /** @type {Map<string, string | null>} */
  const attributes = new Map();
  for (const { name, value } of attributesOf(element)) {
    const isDeadAddress = value.startsWith("blob:") && name !== "poster" && !matches(element, SHOWS_ITS_ADDRESS);
    attributes.set(name, isDeadAddress ? null : attributeWithPaths(element, name, value));
  }
  const replacements = [
    propertiesAsAttributes(element),
    attributesWithoutScrolling(element),
    pageHasBanner ? attributesWithoutLock(element) : undefined,
  ];
  for (const replacement of replacements) {
    replacement?.forEach((value, name) => attributes.set(name, value));
  }
  if (addedStyle) {
    const ownStyle = attributes.get("style");
    attributes.set("style", ownStyle ? `${ownStyle}; ${addedStyle}` : addedStyle);
  }
  return attributes;
}

/**
 * Scripts set these as properties, which leave no mark in the HTML.
 * @param {Element} element
 * @returns {Map<string, string | null> | undefined}
 */
function propertiesAsAttributes(element) {
  if (isTag(element, "input")) {
    if (element.checked !== element.defaultChecked) {
      return new Map([["checked", element.checked ? "" : null]]);
    }
    if (element.value !== element.defaultValue && !matches(element, FIELD_WITHOUT_TEXT)) {
      return new Map([["value", element.value]]);
    }
  }
  if (isTag(element, "option") && element.selected !== element.defaultSelected && element.index > 0) {
    return new Map([["selected", element.selected ? "" : null]]);
  }
  if (isTag(element, "video") && element.muted) {
    return new Map([["muted", ""]]);
  }
  return undefined;
}

module.exports = { attributesInCopy };
