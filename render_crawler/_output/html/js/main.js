// Shows what the address asks for: the summary or one of the two tables, and perhaps a page over it.

const { loadDetails, loadFindings, loadSite, once } = require("./data");
const { closeDialog, openDialog } = require("./dialog");
const { find } = require("./dom");
const { FindingsTable } = require("./findings-table");
const { pageView } = require("./page-view");
const { pagesTable } = require("./pages-table");
const { currentRoute, followRoutes, rememberedScroll } = require("./routes");
const { TableView } = require("./table-view");

const summary = find(document, "#summary");
const trouble = find(document, "#trouble");
const pagesView = once(async () => new TableView(find(document, "#pages-view"), pagesTable(await loadSite())));
const findingsView = once(async () => {
  const [site, findings] = await Promise.all([loadSite(), loadFindings()]);
  const table = new FindingsTable(site, findings);
  return new TableView(find(document, "#findings-view"), table);
});

// Null until the first view is shown.
/** @type {string | null} */
let shownPlace = null;

async function showRoute() {
  const hash = location.hash;
  const { place, parameters } = currentRoute();
  const table = await tableAt(place);
  const data = parameters.page ? await Promise.all([loadSite(), loadFindings(), loadDetails()]) : null;
  // The reader may have moved on while the data was read.
  if (hash !== location.hash) {
    return;
  }

  if (!data) {
    closeDialog();
  }
  table?.show(parameters);
  showPlace(place, table?.root ?? summary);
  if (data) {
    openDialog(parameters.page, () => pageView(parameters.page, ...data));
  }
}

/**
 * Null for a part of the summary.
 * @param {string} place
 */
function tableAt(place) {
  if (place === "pages") {
    return pagesView();
  }
  return place === "findings" ? findingsView() : null;
}

/**
 * @param {string} place
 * @param {HTMLElement} view
 */
function showPlace(place, view) {
  for (const each of document.querySelectorAll(".view")) {
    each.toggleAttribute("hidden", each !== view);
  }
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${place}` ? "page" : null;
  }
  const part = [...summary.children].find(({ id }) => id === place);
  const scrollY = rememberedScroll();
  const isFirstView = shownPlace === null;
  // Without this, a link that is no longer shown would take the focus with it.
  if (!isFirstView && (place !== shownPlace || scrollY === null)) {
    find(part ?? view, "[tabindex='-1']").focus({ preventScroll: true });
  }
  shownPlace = place;
  if (scrollY !== null) {
    scrollTo(0, scrollY);
  } else if (part) {
    part.scrollIntoView();
  } else if (!isFirstView) {
    scrollTo(0, 0);
  }
}

/** @param {unknown} error */
function showTrouble(error) {
  trouble.textContent = `This part of the report cannot be shown (${error}). Try a newer browser, or write it again.`;
  trouble.hidden = false;
}

followRoutes(async () => {
  // The data of a large report takes a moment to unpack.
  document.body.ariaBusy = "true";
  await showRoute().catch(showTrouble);
  document.body.ariaBusy = null;
});
