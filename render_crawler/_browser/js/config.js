// The crawl's settings. They come from script.py, and the loader fills them in before any other module runs.

/**
 * @typedef {object} Config
 * @property {string} globalName The property of `window` through which Python calls the script.
 * @property {string} wantsFrame The answer to a call that must be resumed once the tab is shown.
 * @property {boolean} plain True in an ordinary visible tab, where time is real and nothing is simulated.
 * @property {boolean} imagesAreOff
 * @property {boolean} readOnly
 * @property {boolean} clicks Without it, the modules in clicking/ are left out.
 * @property {boolean} takesPictures Without it, the modules in capture/ are left out.
 * @property {boolean} logsWaits
 * @property {number} maxLinks
 * @property {number} maxHtmlLength
 * @property {Record<string, Record<string, string> | undefined>} localStorage Items to start with, by origin.
 */

module.exports = /** @type {Config} */ ({});
