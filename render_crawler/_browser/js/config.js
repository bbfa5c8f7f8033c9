// The crawl's settings. They come from script.py, and the loader fills them in before any other module runs.

/**
 * @typedef {object} Config
 * @property {string} globalName The property of `window` through which Python calls the script.
 * @property {string} wantsFrame The answer to a call that must be resumed once the tab is shown.
 * @property {boolean} plain True in an ordinary visible tab, where time is real and nothing is simulated.
 * @property {boolean} imagesAreOff True unless the browser downloads images by itself.
 * @property {boolean} imagesAreStubbed Where images are off: true if the browser asks for them, and gets a blank one.
 * @property {string} imageAccept The Accept header by which Python knows this script's own requests for images.
 * @property {string[]} trackerDomains Empty if trackers are allowed.
 * @property {string[]} adDomains The part of `trackerDomains` whose scripts load only in plain mode.
 * @property {string} platform The `navigator.platform` that goes with the user agent.
 * @property {boolean} readOnly
 * @property {boolean} refusesSockets True for a bot that opens no WebSocket.
 * @property {boolean} clicks Without it, the modules in clicking/ are left out.
 * @property {boolean} takesPictures Without it, the modules in capture/ are left out.
 * @property {boolean} readsWhatIsShown Without it, the modules in content/ are left out.
 * @property {boolean} runsUserScripts Without it, user-scripts.js is left out.
 * @property {boolean} prerenders Without it, the modules in prerendering/ are left out.
 * @property {boolean} rewrites Without it, the modules in rewriting/ are left out.
 * @property {boolean} logsWaits
 * @property {number} maxLinks
 * @property {number} maxResultLength Of a user script's result, as JSON.
 * @property {number} maxHtmlLength
 */

module.exports = /** @type {Config} */ ({});
