// The rules about trackers that Python cannot apply. _policy/trackers.py has the lists.

const config = require("config");
const { Proxy, construct, selectAll } = require("natives");
const { Doubt, noteLastingDoubt } = require("stand-ins/doubts");
const { state } = require("state");
const { resolveUrl } = require("urls");

/** @import { PageWindow } from "patching" */

/** Browsers refuse to connect to this port, before they look the host up. */
const FORBIDDEN_PORT = "1";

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

/**
 * Session recorders report over a WebSocket, which the browser does not let Python intercept.
 * @param {PageWindow} win
 */
function refuseTrackerSockets(win) {
  win.WebSocket = new Proxy(win.WebSocket, {
    construct(target, args, newTarget) {
      const [address, ...rest] = args;
      const url = resolveUrl(address, win.document.baseURI);
      if (!url || !isTracker(url)) {
        return construct(target, args, newTarget);
      }
      url.port = FORBIDDEN_PORT;
      return construct(target, [url, ...rest], newTarget);
    },
  });
  win.WebSocket.prototype.constructor = win.WebSocket;
}

/** In a fast tab, the scripts of ad networks are empty. */
function doubtErrorsBesideAds() {
  noteLastingDoubt(Doubt.AD_SCRIPT, () => state.view.errors.size > 0 && hasAdScript());
}

function hasAdScript() {
  const scripts = /** @type {HTMLScriptElement[]} */ ([...selectAll(document, "script[src]")]);
  return scripts.some((script) => isOnAny(script.src, config.adDomains));
}

module.exports = { doubtErrorsBesideAds, isTracker, refuseTrackerSockets };
