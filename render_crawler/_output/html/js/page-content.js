// What JavaScript does to a page, in the view of that page: its facts, its text and its screenshot.

/** @import { Address, Details, PageDetails } from "./data" */
/** @import { Part } from "./page-view" */

const { readPictureBlock } = require("./blocks");
const { element, find } = require("./dom");
const { counted, formatValue } = require("./wording");

// In the order of a `Reading`.
const FACTS = [
  { name: "title", label: "Title" },
  { name: "description", label: "Description" },
  { name: "h1", label: "Main heading" },
  { name: "canonical", label: "Canonical URL" },
  { name: "robots", label: "Robots rules" },
  { name: "words", label: "Words, menus included" },
  { name: "links", label: "Links" },
];

/**
 * @param {Address} address
 * @param {Details} details
 * @returns {Part[]}
 */
function contentParts(address, details) {
  const page = details.pages[address.number];
  if (!page) {
    return [];
  }
  return [
    { heading: "Without and with JavaScript", content: [factsTable(page)] },
    { heading: "Text that JavaScript adds or removes", content: textChanges(page) },
  ];
}

/** @param {PageDetails} page */
function factsTable(page) {
  const headings = ["Without JavaScript", "With JavaScript"].map((label) => element("th", { scope: "col" }, label));
  const head = element("thead", {}, element("tr", {}, element("td", {}), ...headings));
  return element("table", {}, head, element("tbody", {}, ...FACTS.map((_fact, position) => factRow(page, position))));
}

/**
 * @param {PageDetails} page
 * @param {number} position In FACTS.
 */
function factRow(page, position) {
  const { name, label } = FACTS[position];
  const liveReading = page.live === "same" ? page.served : page.live;
  const served = formatValue(page.served?.[position]);
  const live = liveReading ? formatValue(liveReading[position]) : "Not checked";
  const isCount = typeof liveReading?.[position] === "number";
  const differs = isCount ? served !== live : page.changed.includes(name);
  const liveCell = element("td", {}, differs ? element("mark", {}, live) : live);
  return element("tr", {}, element("th", { scope: "row" }, label), element("td", {}, served), liveCell);
}

/** @param {PageDetails} page */
function textChanges({ live, text }) {
  if (!text) {
    const reason = live ? "an earlier release read this page" : "the crawl did not run this page's JavaScript";
    return [element("p", {}, `Not checked: ${reason}.`)];
  }
  const [wordsAdded, added, wordsRemoved, removed] = text;
  if (wordsAdded + wordsRemoved === 0) {
    return [element("p", {}, "None of the main text.")];
  }
  return [...samples("adds", wordsAdded, added, "ins"), ...samples("removes", wordsRemoved, removed, "del")];
}

/**
 * @param {string} verb
 * @param {number} wordCount
 * @param {string[]} texts
 * @param {"ins" | "del"} tag
 */
function samples(verb, wordCount, texts, tag) {
  if (wordCount === 0) {
    return [];
  }
  const sentence = `It ${verb} ${counted(wordCount, "word")} of the main text${texts.length > 0 ? ", such as:" : "."}`;
  return [element("p", {}, sentence), ...texts.map((text) => element(tag, {}, text))];
}

/**
 * @param {Address} address
 * @param {Details} details
 * @returns {Part[]}
 */
function screenshotPart(address, details) {
  const file = details.pages[address.number]?.screenshotFile;
  if (!file) {
    return [];
  }
  const src = readPictureBlock(`screenshot-${address.number}`);
  const limits = /** @type {HTMLTemplateElement} */ (find(document, "#screenshot-limits")).content.cloneNode(true);
  const intro = src ? "Saved as " : "It is not in this report, as it is too large or was not found. It was saved as ";
  const note = element("p", { className: "aside" }, intro, element("code", {}, file), ". ", limits);
  const picture = src ? [element("img", { src, alt: "The page as a browser with JavaScript shows it" })] : [];
  return [{ heading: "Screenshot", content: [note, ...picture] }];
}

module.exports = { contentParts, screenshotPart };
