// The findings in the view of a page: those that are fixed on it, and those about it that are fixed elsewhere.

/** @import { Address, Finding, Findings, Site } from "./data" */
/** @import { Part } from "./page-view" */

const { addressLink } = require("./addresses");
const { element } = require("./dom");
const { badges, causeLine, describeReference, describeSource, isGone } = require("./finding-parts");
const { longList } = require("./long-list");
const { capitalised, counted, formatValue } = require("./wording");

/**
 * @param {Address} address
 * @param {Site} site
 * @param {Findings} findings
 * @returns {Part[]}
 */
function findingParts(address, site, findings) {
  const isFixedHere = (/** @type {Finding} */ finding) => finding.addressesToEdit.includes(address.number);
  const related = findings.rows.filter((finding) => finding.address === address.number || isFixedHere(finding));
  const present = related.filter((finding) => !isGone(finding));
  const faults = present.filter(({ severity }) => severity !== "advice");
  const groups = {
    "Findings to fix here": faults.filter(isFixedHere),
    "Findings about this address, to fix elsewhere": faults.filter((finding) => !isFixedHere(finding)),
    "Findings of the last crawl that have gone": related.filter(isGone),
    "Further advice": present.filter(({ severity }) => severity === "advice"),
  };
  const filled = Object.entries(groups).filter(([, group]) => group.length > 0);
  return filled.map(([label, group]) => {
    const list = longList(group, (finding) => describeFinding(finding, address, site, findings));
    list.className = "page-findings";
    return { heading: `${label}: ${formatValue(group.length)}`, content: [list] };
  });
}

/**
 * @param {Finding} finding
 * @param {Address} shown
 * @param {Site} site
 * @param {Findings} findings
 */
function describeFinding(finding, shown, site, findings) {
  const heading = element("p", {}, ...badges(finding), " ", element("strong", {}, finding.kind.label));
  const remedy = isGone(finding) ? [] : [element("small", {}, finding.kind.mend)];
  if (finding.address === shown.number) {
    const detail = element("p", {}, finding.detail);
    return [heading, detail, ...causeLine(finding), ...remedy, ...allSources(finding, site, findings)];
  }
  const reference = describeReference(finding, finding.sources.indexOf(shown.number), site, findings);
  const detail = element("p", {}, addressLink(site.addresses[finding.address]), ...reference, `: ${finding.detail}`);
  return [heading, detail, ...remedy];
}

/**
 * @param {Finding} finding
 * @param {Site} site
 * @param {Findings} findings
 */
function allSources(finding, site, findings) {
  const { kind, sources } = finding;
  // That kind names only the page before it on its chain, which the view shows whole.
  if (sources.length === 0 || kind.name === "js_only_page") {
    return [];
  }
  const list = longList(sources, (_source, position) => describeSource(finding, position, site, findings));
  list.className = "sources";
  return [element("p", {}, `${capitalised(kind.sourceWords)} ${counted(sources.length, "source")}:`), list];
}

module.exports = { findingParts };
