// Readies the page for a screenshot or PDF.

const CONSENT_TOOLS = `#onetrust-consent-sdk, #onetrust-banner-sdk, #CybotCookiebotDialog, #CybotCookiebotDialogBodyUnderlay,
  #usercentrics-root, #usercentrics-cmp-ui, #didomi-host, #qc-cmp2-container, #truste-consent-track, #iubenda-cs-banner,
  #cookiescript_injected, #cmpbox, #cmpbox2, #klaro, #cc-main, #BorlabsCookieBox, #cookie-law-info-bar, #hs-eu-cookie-confirmation,
  [id^=sp_message_container], .cc-window, .osano-cm-window, .cky-consent-container, .cky-overlay, .fc-consent-root, .cmplz-cookiebanner`;
const CONSENT_NAMES = /cookie|consent|gdpr/i;

/** A known tool's banner, or something laid over the page that is named for, or speaks of, cookies. */
function isConsentBanner(element) {
  if (matches(element, CONSENT_TOOLS)) return true;
  if (!matches(element, "div, section, aside, dialog, form") || getComputedStyle(element).position !== "fixed") return false;
  const text = textOf(element);
  const named = CONSENT_NAMES.test(["id", "class", "aria-label"].map((key) => attribute(element, key)).join(" "));
  return text.length < 3000 && !select(element, "main, h1").length && (named || (/\bcookies\b/i.test(text) && select(element, "button").length > 0));
}

async function pose() {
  const images = [];
  walk((element) => {
    if (element.localName === "img") {
      element.loading = "eager";
      images.push(element);
    } else if (isConsentBanner(element)) element.style.setProperty("display", "none", "important");
  });
  scrollTo({ top: 0, behavior: "instant" });
  for (const image of images) if (!image.complete) holdUntil(image, ["load", "error"], hold(PATIENCE.request));
  await nextFrame();
  return settle();
}
