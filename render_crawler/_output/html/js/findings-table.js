// The columns and filters of the table of findings.

/** @import { Finding, Findings, Site } from "./data" */
/** @import { Term } from "./search" */
/** @import { Column, Filter, Table } from "./table-view" */

const { addressLink, pageLink, wholeUrl } = require("./addresses");
const { element } = require("./dom");
const { CHANGE_LABELS, badges, causeLine, describeSource, isGone } = require("./finding-parts");
const { searchTerms } = require("./search");
const { capitalised, counted } = require("./wording");

// The worst first.
const SEVERITIES = ["high", "medium", "low", "advice"];
const CSV_HEADINGS = ["kind", "severity", "url", "detail", "source", "link_text", "cause", "href"];

/**
 * @param {Omit<Filter<Finding>, "describe" | "test">} filter
 * @param {(finding: Finding) => string | null} valueOf
 * @returns {Filter<Finding>}
 */
function byValue(filter, valueOf) {
  return {
    ...filter,
    describe: (value) => filter.choices.find((choice) => choice.value === value)?.label ?? value,
    test: (value) => (finding) => valueOf(finding) === value,
  };
}

/** @param {Findings} findings */
function filters({ kinds, rows }) {
  const severities = SEVERITIES.map((value) => ({ value, label: capitalised(value) }));
  const kindChoices = kinds.map(({ name, label }) => ({ value: name, label }));
  const hasBaseline = rows.some(({ change }) => change !== null);
  const changes = hasBaseline ? Object.entries(CHANGE_LABELS).map(([value, label]) => ({ value, label })) : [];
  return [
    byValue(
      { name: "severity", label: "Severity", noChoice: "All but advice", choices: severities },
      (row) => row.severity,
    ),
    byValue({ name: "kind", label: "Kind", choices: kindChoices }, (row) => row.kind.name),
    byValue(
      { name: "change", label: "Since the last crawl", noChoice: "New or still there", choices: changes },
      (row) => row.change,
    ),
    byValue({ name: "cause", label: "Cause", choices: [] }, (row) => row.cause),
  ];
}

/**
 * Within a kind, the finding with the most sources comes first, such as a broken link in the footer.
 * @param {Findings} findings
 */
function worstFirst({ kinds, rows }) {
  const mostSourcesFirst = [...rows].sort((first, second) => second.sources.length - first.sources.length);
  const byKind = kinds.flatMap((kind) => mostSourcesFirst.filter((row) => row.kind === kind));
  return SEVERITIES.flatMap((severity) => byKind.filter((row) => row.severity === severity));
}

/** @implements {Table<Finding>} */
class FindingsTable {
  /**
   * @param {Site} site
   * @param {Findings} findings
   */
  constructor(site, findings) {
    this.site = site;
    this.findings = findings;
    this.worstFirst = worstFirst(findings);
    /** @type {Term[]} */
    this.terms = [];
    this.filters = filters(findings);
    /** @type {Column<Finding>[]} */
    this.columns = [
      { name: "severity", label: "Severity", value: (row) => SEVERITIES.indexOf(row.severity), cell: badges },
      { name: "kind", label: "Kind", value: (row) => row.kind.label, className: "kind" },
      {
        name: "address",
        label: "Address",
        value: (row) => site.addresses[row.address].readableUrl,
        cell: (row) => [addressLink(site.addresses[row.address])],
        className: "main",
      },
      {
        name: "detail",
        label: "Detail",
        value: (row) => row.detail,
        cell: (row) => [row.detail, ...causeLine(row)],
        className: "wide",
      },
      {
        name: "sources",
        label: "Sources",
        value: (row) => row.sources.length,
        cell: (row) => this.sourcesCell(row),
        className: "wide sources",
      },
    ];
  }

  /**
   * Advice, and what has gone since the baseline, show only when they are asked for.
   * @param {Record<string, string>} parameters
   */
  candidates(parameters) {
    const wantsAdvice = Boolean(parameters.severity || parameters.kind);
    return this.worstFirst.filter((row) => {
      return (wantsAdvice || row.severity !== "advice") && (Boolean(parameters.change) || !isGone(row));
    });
  }

  /**
   * @param {Finding[]} rows
   * @param {string} query
   */
  search(rows, query) {
    const { addresses } = this.site;
    this.terms = searchTerms(query, this.site);
    const matches = (/** @type {Finding} */ row, /** @type {Term} */ term) =>
      this.isInFinding(term, row) || row.sources.some((source) => term.isInAddress(addresses[source]));
    return rows.filter((row) => this.terms.every((term) => matches(row, term)));
  }

  /**
   * Its sources aside.
   * @param {Term} term
   * @param {Finding} finding
   */
  isInFinding(term, { address, detail, cause, kind }) {
    return term.isInAddress(this.site.addresses[address]) || [detail, cause, kind.label, kind.name].some(term.isInText);
  }

  /**
   * The positions of its sources. If the search found it by some of them, only those.
   * @param {Finding} finding
   */
  soughtSources(finding) {
    const terms = this.terms.filter((term) => !this.isInFinding(term, finding));
    const isSought = (/** @type {number} */ position) =>
      terms.some((term) => term.isInAddress(this.site.addresses[finding.sources[position]]));
    const positions = [...finding.sources.keys()];
    return terms.length > 0 ? positions.filter(isSought) : positions;
  }

  /** @param {Finding[]} rows */
  count(rows) {
    return counted(rows.length, "finding");
  }

  /** @param {Record<string, string>} parameters */
  explain(parameters) {
    const kind = this.findings.kinds.find(({ name }) => name === parameters.kind);
    return kind ? `${kind.why} ${kind.mend}` : "";
  }

  /**
   * It names one source: the one that was searched for, or else the first.
   * @param {Finding} finding
   */
  sourcesCell(finding) {
    if (finding.sources.length === 0) {
      return [];
    }
    const sources = finding.sources.map((source) => this.site.addresses[source]);
    const exact = sources.findIndex((source) => this.terms.some((term) => term.isAddress(source)));
    const partial = sources.findIndex((source) => this.terms.some((term) => term.isInAddress(source)));
    const position = [exact, partial].find((each) => each >= 0) ?? 0;
    const named = describeSource(finding, position, this.site, this.findings);
    if (sources.length === 1) {
      return named;
    }
    const all = pageLink(this.site.addresses[finding.address], `All ${counted(sources.length, "source")}`);
    return [...named, element("small", {}, all)];
  }

  /**
   * A row for each source, as in `render-crawl export --what findings`.
   * @param {Finding[]} rows
   */
  csv(rows) {
    const urlOf = (/** @type {number} */ number) => wholeUrl(this.site.addresses[number], this.site);
    const lines = rows.flatMap((finding) => {
      const { kind, severity, address, detail, cause, sources, references } = finding;
      const beginning = [kind.name, severity, urlOf(address), detail];
      const bySource = this.soughtSources(finding).map((position) => {
        const { href, text } = this.findings.references[references[position]];
        return [...beginning, urlOf(sources[position]), text, cause, href];
      });
      return bySource.length > 0 ? bySource : [[...beginning, "", "", cause, ""]];
    });
    return [CSV_HEADINGS, ...lines];
  }
}

module.exports = { FindingsTable };
