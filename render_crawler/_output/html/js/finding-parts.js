// The parts of a finding that its row and the view of a page both show.

/** @import { Finding, Findings, Site } from "./data" */

const { addressLink } = require("./addresses");
const { element } = require("./dom");
const { hrefOf } = require("./routes");

// By the values of `Change` in listed_findings.py.
/** @type {Record<string, string>} */
const CHANGE_LABELS = { new: "New", unchanged: "Still there", fixed: "Fixed", not_rechecked: "Not known to be fixed" };

/**
 * True for a finding of the baseline that this crawl does not have.
 * @param {Finding} finding
 */
function isGone({ change }) {
  return change === "fixed" || change === "not_rechecked";
}

/** @param {Finding} finding */
function badges({ severity, change }) {
  const severityBadge = element("span", { className: `severity ${severity}` }, severity);
  if (change === null || change === "unchanged") {
    return [severityBadge];
  }
  return [severityBadge, " ", element("span", { className: "change" }, CHANGE_LABELS[change])];
}

/**
 * A source, and how it names the finding's address.
 * @param {Finding} finding
 * @param {number} position Among its sources.
 * @param {Site} site
 * @param {Findings} findings
 */
function describeSource(finding, position, site, findings) {
  const source = site.addresses[finding.sources[position]];
  // A source may be a redirect or a style sheet.
  const status = source.status ? [" ", element("small", { className: "status" }, source.status)] : [];
  return [addressLink(source), ...describeReference(finding, position, site, findings), ...status];
}

/**
 * What to look for in the source.
 * @param {Finding} finding
 * @param {number} position Among its sources.
 * @param {Site} site
 * @param {Findings} findings
 */
function describeReference(finding, position, site, findings) {
  const { href, text, redirect } = findings.references[finding.references[position]];
  // An asset's address may stand in `src`, `srcset` or `url()` as well.
  const written = finding.kind.name === "broken_asset" ? href : `href="${href}"`;
  return [
    ...(href ? [" as ", element("code", {}, written)] : []),
    ...(text ? [` “${text}”`] : []),
    ...(redirect === null ? [] : [" through the redirect ", addressLink(site.addresses[redirect])]),
  ];
}

/**
 * It opens all findings with that cause.
 * @param {Finding} finding
 */
function causeLine(finding) {
  if (!finding.cause || isGone(finding)) {
    return [];
  }
  const severity = finding.severity === "advice" ? finding.severity : "";
  const href = hrefOf({ place: "findings", parameters: { cause: finding.cause, severity } });
  return [element("small", {}, "Cause: ", element("a", { href }, finding.cause))];
}

module.exports = { CHANGE_LABELS, badges, causeLine, describeReference, describeSource, isGone };
