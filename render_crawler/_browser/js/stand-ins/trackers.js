// The rules about trackers that Python cannot apply. _policy/trackers.py has the lists.

const config = require("config");
const { selectAll } = require("natives");
const { Doubt, noteLastingDoubt } = require("stand-ins/doubts");
const { state } = require("state");
const { resolveUrl } = require("urls");

/**
 * @param {string | URL} address
 * @param {string[]} domains
 */
function isOnAny(address, domains) {
  const host = `.${resolveUrl(address, location.href)?.hostname}`;
  return domains.some((domain) => host.endsWith(`.${domain}`));
}

/** @param {string | URL} address */
function isTracker(address) {
  // A crawl of a tracker's own site needs that site.
  return isOnAny(address, config.trackerDomains) && !isOnAny(location.href, config.trackerDomains);
}

/** In a fast tab, the scripts of ad networks are empty. */
function doubtErrorsBesideAds() {
  noteLastingDoubt(Doubt.AD_SCRIPT, () => hasErrors() && hasAdScript());
}

function hasErrors() {
  const { caughtErrors, errors } = state.view;
  return errors.size > 0 || caughtErrors.size > 0;
}

function hasAdScript() {
  const scripts = /** @type {HTMLScriptElement[]} */ ([...selectAll(document, "script[src]")]);
  return scripts.some((script) => isOnAny(script.src, config.adDomains));
}

module.exports = { doubtErrorsBesideAds, isTracker };
