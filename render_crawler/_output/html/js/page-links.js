// The links in the view of a page: the chain that leads to it, and those that go in and out.

/** @import { Address, Details, Link, Site } from "./data" */
/** @import { Part } from "./page-view" */

const { addressLink } = require("./addresses");
const { element } = require("./dom");
const { longList } = require("./long-list");
const { formatValue } = require("./wording");

// In the place of a parent, where a chain begins.
const START = -1;

/**
 * @param {number} source
 * @param {Details} details
 */
function linksFrom(source, details) {
  return (details.linksBySource[source] ?? []).map((position) => details.links[position]);
}

/**
 * @param {number} target
 * @param {Details} details
 */
function linksTo(target, details) {
  const leadsThere = details.links.map(([linkTarget]) => linkTarget === target);
  return Object.entries(details.linksBySource).flatMap(([source, positions]) => {
    const position = positions?.find((each) => leadsThere[each]);
    return position === undefined ? [] : [{ source: Number(source), link: details.links[position] }];
  });
}

/**
 * @param {Address} address The end of the link that is not the shown page.
 * @param {Link} link
 */
function describeLink(address, [, text, how, isServed]) {
  return [
    addressLink(address),
    text ? ` “${text}” ` : " ",
    element(isServed ? "small" : "mark", {}, how),
    ...(address.status ? [" ", element("small", { className: "status" }, address.status)] : []),
  ];
}

/**
 * The shortest chain for the least able visitor who gets there, as in `render-crawl why`.
 * @param {Address} address
 * @param {Site} site
 * @param {Details} details
 * @returns {Part[]}
 */
function chainPart(address, site, details) {
  const heading = "How to get here";
  const parents = details.parents.find((each) => typeof each[address.number] === "number");
  if (!parents) {
    const isPage = address.status === null;
    return isPage ? [{ heading, content: [element("p", {}, "No chain of links leads here from the start.")] }] : [];
  }
  /** @type {number[]} */
  const chain = [];
  for (let number = address.number; number !== START; number = parents[number] ?? START) {
    chain.push(number);
  }
  chain.reverse();

  /**
   * @param {number} number
   * @param {number} position
   */
  function describeStep(number, position) {
    const step = site.addresses[number];
    if (position === 0) {
      return [addressLink(step), " ", element("small", {}, "where the crawl starts")];
    }
    const link = linksFrom(chain[position - 1], details).find(([target]) => target === number);
    return link ? describeLink(step, link) : [addressLink(step)];
  }

  const list = longList(chain, describeStep, "ol");
  list.className = "chain";
  return [{ heading, content: [list] }];
}

/**
 * @param {Address} address
 * @param {Site} site
 * @param {Details} details
 * @returns {Part[]}
 */
function linkParts(address, site, details) {
  const { number } = address;
  const incoming = linksTo(number, details).filter(({ source }) => source !== number);
  const outgoing = linksFrom(number, details);
  const parts = [];
  if (incoming.length > 0 || address.status === null) {
    const list = longList(incoming, ({ source, link }) => describeLink(site.addresses[source], link));
    parts.push({ heading: `Links in: ${formatValue(incoming.length)}`, content: [list] });
  }
  if (outgoing.length > 0 || details.pages[number]) {
    const list = longList(outgoing, (link) => describeLink(site.addresses[link[0]], link));
    parts.push({ heading: `Links out: ${formatValue(outgoing.length)}`, content: [list] });
  }
  return parts;
}

module.exports = { chainPart, linkParts };
