// The dialog that a page opens in. The address decides whether it is open, so closing it changes the address.

const { find } = require("./dom");
const { changeParameters } = require("./routes");

const dialog = /** @type {HTMLDialogElement} */ (find(document, "dialog"));

/** @type {string | null} */
let shownUrl = null;
let pressBeganOutside = false;

/**
 * @param {string} url
 * @param {() => { heading: Node, content: Node[] }} build
 */
function openDialog(url, build) {
  if (url === shownUrl && dialog.open) {
    return;
  }
  shownUrl = url;
  const { heading, content } = build();
  find(dialog, "h2").replaceChildren(heading);
  find(dialog, ".page-content").replaceChildren(...content);
  if (!dialog.open) {
    dialog.showModal();
  }
  dialog.scrollTop = 0;
  find(dialog, "h2").focus();
}

function closeDialog() {
  shownUrl = null;
  dialog.close();
}

dialog.addEventListener("close", () => {
  const wasClosedByReader = shownUrl !== null && !dialog.open;
  if (wasClosedByReader) {
    shownUrl = null;
    changeParameters({ page: "" });
  }
});
// Its content fills it, so only the backdrop has the dialog itself as the target.
dialog.addEventListener("pointerdown", (event) => {
  pressBeganOutside = event.target === dialog;
});
dialog.addEventListener("click", (event) => {
  // A selection of text may end outside, and is no request to close.
  if (event.target === dialog && pressBeganOutside) {
    dialog.close();
  }
});

module.exports = { closeDialog, openDialog };
