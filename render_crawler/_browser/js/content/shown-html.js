// The HTML from which Python makes Markdown and --extract results. Unlike the page's own, it says how each element
// shows, and it holds the frames, the values of fields, and the rows that a virtual list has dropped.

const config = require("config");
const { copyOfPage } = require("content/copy");
const { listsWithLostRows } = require("content/lost-rows");
const { state } = require("state");

/** @returns {{ shownHtml: string, contentGaps: string[] }} The gaps say in words what the HTML may lack. */
function readWhatIsShown() {
  const { wasCutShort, rowLogs } = state.view.scrolling;
  const lists = listsWithLostRows();
  const html = document.documentElement ? `<!DOCTYPE html>${copyOfPage(lists).outerHTML}` : "";

  const contentGaps = [];
  if (wasCutShort) {
    contentGaps.push("scrolling reached its limit before the page's end");
  }
  if (lists.size > 0 && [...rowLogs.values()].some((log) => log.changesSideways)) {
    contentGaps.push("a list shows only some of its columns at a time, and the others are missing");
  }
  if (html.length > config.maxHtmlLength) {
    contentGaps.push(`the page was cut after ${config.maxHtmlLength} characters of HTML`);
  }
  return { shownHtml: html.slice(0, config.maxHtmlLength).toWellFormed(), contentGaps };
}

module.exports = { readWhatIsShown };
