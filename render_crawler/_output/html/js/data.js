// Gives names to the rows that the files in data/ write. Each block is read once, when it is first needed.

const { readJsonBlock } = require("./blocks");

/**
 * @typedef {object} Address
 * @property {number} number Other rows refer to it by this.
 * @property {string} url Only a path, if it is on the site's origin.
 * @property {string} readableUrl
 * @property {string | null} status What it is, if it is no good page.
 * @property {string} title
 * @property {number | null} depth
 * @property {number | null} servedWords
 * @property {number | null} liveWords
 * @property {number} editCount How many findings are fixed here.
 * @property {number | null} bots A position in `Site.botAnswers`.
 */

/**
 * @typedef {object} Site
 * @property {string} origin
 * @property {string} readableOrigin
 * @property {boolean} originIsGone True for a build folder's own server.
 * @property {Address[]} addresses By number.
 * @property {string[]} botNames
 * @property {[lines: string[], answerOfEachBot: string[]][]} botAnswers
 * @property {number[]} nearestFirst Those that links lead to.
 * @property {Record<string, { value: string, label: string, numbers: number[] }[]>} choices By the name of a filter.
 */

/**
 * @typedef {{ name: string, label: string, why: string, mend: string, sourceWords: string }} Kind
 * @typedef {{ href: string, text: string, redirect: number | null }} Reference How a source names an address.
 */

/**
 * @typedef {object} Finding
 * @property {Kind} kind
 * @property {number} address
 * @property {string} detail
 * @property {string} severity
 * @property {string} cause May be empty.
 * @property {string | null} change Since the baseline, if there is one.
 * @property {number[]} sources
 * @property {number[]} references For each source, a position in `Findings.references`.
 * @property {number[]} addressesToEdit
 */

/** @typedef {{ kinds: Kind[], references: Reference[], rows: Finding[] }} Findings */

/**
 * @typedef {[title: Text, description: Text, h1: Text, canonical: Text, robots: Text, words: number, links: number]}
 *   Reading A page as served, or after its scripts.
 * @typedef {string | null} Text
 * @typedef {[wordsAdded: number, added: string[], wordsRemoved: number, removed: string[]]} TextChanges
 * @typedef {[target: number, text: string, how: string, isServed: boolean]} Link
 */

/**
 * @typedef {object} PageDetails
 * @property {Reading | null} served
 * @property {Reading | "same" | null} live
 * @property {string[]} changed The names of the facts that scripts change.
 * @property {TextChanges | null} text
 * @property {Text} whyNotIndexable
 * @property {number} bots A position in `Details.botVerdicts`.
 * @property {Text} screenshotFile
 */

/**
 * @typedef {object} Details It is read as it stands, since a view needs only a little of it.
 * @property {boolean} isShortened
 * @property {Record<number, PageDetails | undefined>} pages
 * @property {Link[]} links
 * @property {Record<number, number[] | undefined>} linksBySource Positions in `links`.
 * @property {(number | null)[][]} parents For each kind of visitor, the least able first. A chain begins at -1.
 * @property {string[][]} botVerdicts
 */

/**
 * @template Result
 * @param {() => Result} compute
 */
function once(compute) {
  /** @type {Result | undefined} */
  let result;
  return () => {
    result ??= compute();
    return result;
  };
}

/** @returns {Promise<Site>} */
async function readSite() {
  const { rows, filters, ...site } = await readJsonBlock("addresses");
  const choices = Object.entries(filters).map(([name, its]) => [name, its.map(asChoice)]);
  return { ...site, addresses: rows.map(asAddress), choices: Object.fromEntries(choices) };
}

/** @param {[string, string, number[]]} row */
function asChoice([value, label, numbers]) {
  return { value, label, numbers };
}

/**
 * @param {[string, Text, Text, Text, number | null, number | null, number | null, number, number | null]} row
 * @param {number} number
 * @returns {Address}
 */
function asAddress([url, readableUrl, status, title, depth, servedWords, liveWords, editCount, bots], number) {
  return {
    number,
    url,
    readableUrl: readableUrl ?? url,
    status,
    title: title ?? "",
    depth,
    servedWords,
    liveWords,
    editCount,
    bots,
  };
}

/** @returns {Promise<Findings>} */
async function readFindings() {
  /**
   * @type {{ kinds: string[][], causes: string[], references: [string, string, number | null][],
   *   rows: [number, number, string, string, number | null, Text, number[], number[], number[] | null][] }}
   */
  const block = await readJsonBlock("findings");
  const kinds = block.kinds.map(([name, label, why, mend, sourceWords]) => {
    return { name, label, why, mend, sourceWords };
  });
  const references = block.references.map(([href, text, redirect]) => ({ href, text, redirect }));
  const rows = block.rows.map(([kind, address, detail, severity, cause, change, sources, its, addressesToEdit]) => ({
    kind: kinds[kind],
    address,
    detail,
    severity,
    cause: cause === null ? "" : block.causes[cause],
    change,
    sources,
    references: its,
    addressesToEdit: addressesToEdit ?? sources,
  }));
  return { kinds, references, rows };
}

/** @returns {Promise<Details>} */
function readDetails() {
  return readJsonBlock("details");
}

module.exports = { loadSite: once(readSite), loadFindings: once(readFindings), loadDetails: once(readDetails), once };
