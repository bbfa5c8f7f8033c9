// The part of a page view's state that waiting/late-content.js keeps.

const { Set } = require("natives");

/** @import { Expectation } from "waiting/late-content" */

class LateContent {
  /** @type {Expectation | null} */
  expectation = null;
  /** @type {Set<string>} The keys of the expectations that have run out. */
  givenUp = new Set();
  /** When the first wait of the page view began. */
  began = 0;
  /** @type {{ letters: number, links: number } | null} The most content that the page has had. */
  size = null;
  /** @type {number | null} How many letters the page had before any connection had delivered a message. */
  lettersBeforeMessages = null;
  /** What the page's progress bars showed. */
  progress = "";
  /** True once a sign of loading has gone, which is how a page says that it is complete. */
  hasSeenSignGo = false;
}

module.exports = { LateContent };
