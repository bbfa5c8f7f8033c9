// All that the report knows about one address.

/** @import { Address, Details, Findings, Site } from "./data" */
/** @import { Child } from "./dom" */

const { nameOf, wholeUrl } = require("./addresses");
const { element } = require("./dom");
const { contentParts, screenshotPart } = require("./page-content");
const { findingParts } = require("./page-findings");
const { chainPart, linkParts } = require("./page-links");
const { FOUND_LABEL, READ_LABEL, answerCell, labelsOf } = require("./pages-table");
const { formatValue } = require("./wording");

/** @typedef {{ heading: string, content: Child[] }} Part */

const SHORTENED_NOTE =
  "This site is so large that the report holds the links and details only of the pages nearest to the start. " +
  "Whoever ran the crawl can export all links.";

/**
 * @param {string} url
 * @param {Site} site
 * @param {Findings} findings
 * @param {Details} details
 */
function pageView(url, site, findings, details) {
  const address = site.addresses.find((each) => each.url === url);
  if (!address) {
    return { heading: element("span", {}, url), content: [element("p", {}, "This address is not in this report.")] };
  }
  const parts = [
    ...findingParts(address, site, findings),
    ...botsPart(address, details),
    ...chainPart(address, site, details),
    ...contentParts(address, details),
    ...linkParts(address, site, details),
    ...screenshotPart(address, details),
  ];
  const content = [
    element("p", { className: "aside" }, address.title || address.status || "", " ", ...linkToSite(address, site)),
    ...(details.isShortened ? [element("p", { className: "note" }, SHORTENED_NOTE)] : []),
    keyFigures(address, site, details),
    ...parts.map((part) => element("section", {}, element("h3", {}, part.heading), ...part.content)),
  ];
  return { heading: element("span", { className: "address" }, nameOf(address)), content };
}

/**
 * @param {Address} address
 * @param {Site} site
 */
function linkToSite(address, site) {
  const href = wholeUrl(address, site);
  const isGone = site.originIsGone && address.url.startsWith("/");
  // Any other scheme could run code.
  return isGone || !/^https?:\/\//.test(href) ? [] : [element("a", { href, target: "_blank" }, "Open on the web")];
}

/**
 * @param {Address} address
 * @param {Site} site
 * @param {Details} details
 */
function keyFigures(address, site, details) {
  /** @type {[label: string, value: Child[]][]} */
  const figures = [];
  if (address.status === null) {
    figures.push(
      [FOUND_LABEL, answerCell(labelsOf(site, "found").get(address.number), "not_found")],
      [READ_LABEL, answerCell(labelsOf(site, "read").get(address.number), "not_read")],
      ["Depth", [formatValue(address.depth)]],
    );
  } else if (address.title) {
    figures.push(["Status", [address.status]]);
  }
  const page = details.pages[address.number];
  if (page?.whyNotIndexable) {
    figures.push(["Not indexable", [page.whyNotIndexable]]);
  }
  const items = figures.map(([label, value]) =>
    element("div", {}, element("dt", {}, label), element("dd", {}, ...value)),
  );
  return element("dl", { hidden: items.length === 0 }, ...items);
}

/**
 * @param {Address} address
 * @param {Details} details
 * @returns {Part[]}
 */
function botsPart(address, details) {
  const page = details.pages[address.number];
  if (!page || address.status !== null) {
    return [];
  }
  const sentences = details.botVerdicts[page.bots].map((sentence) => element("li", {}, sentence));
  return [{ heading: "Bots", content: [element("ul", {}, ...sentences)] }];
}

module.exports = { pageView };
