// Recognises cookie banners, which are no part of a page's text and would cover it in a picture.

const { getAttribute, matches, realGetComputedStyle, selectAll, textOf } = require("natives");

const KNOWN_BANNERS = `#onetrust-consent-sdk, #onetrust-banner-sdk, #CybotCookiebotDialog,
  #CybotCookiebotDialogBodyUnderlay, #usercentrics-root, #usercentrics-cmp-ui, #didomi-host, #qc-cmp2-container,
  #truste-consent-track, #iubenda-cs-banner, #cookiescript_injected, #cmpbox, #cmpbox2, #klaro, #cc-main,
  #BorlabsCookieBox, #cookie-law-info-bar, #hs-eu-cookie-confirmation, [id^=sp_message_container], .cc-window,
  .osano-cm-window, .cky-consent-container, .cky-overlay, .fc-consent-root, .cmplz-cookiebanner`;
const CONTAINERS = "div, section, aside, dialog, form";
const NAMING_ATTRIBUTES = ["id", "class", "aria-label"];
const CONSENT_NAME = /cookie|consent|gdpr/i;
/** With this much text, it is the page itself. */
const PAGE_TEXT_LENGTH = 3000;

/**
 * A known tool's banner, or something laid over the page that is named for cookies or asks about them.
 * @param {Element} element
 */
function isConsentBanner(element) {
  if (matches(element, KNOWN_BANNERS)) {
    return true;
  }
  if (!matches(element, CONTAINERS) || realGetComputedStyle(element).position !== "fixed") {
    return false;
  }
  const text = textOf(element) ?? "";
  const holdsPageContent = text.length >= PAGE_TEXT_LENGTH || selectAll(element, "main, h1").length > 0;
  if (holdsPageContent) {
    return false;
  }
  const isNamedForConsent = NAMING_ATTRIBUTES.some((name) => CONSENT_NAME.test(getAttribute(element, name) ?? ""));
  const asksAboutCookies = /\bcookies\b/i.test(text) && selectAll(element, "button").length > 0;
  return isNamedForConsent || asksAboutCookies;
}

module.exports = { isConsentBanner };
