// Puts the page back as the app expects to find it. Each prerendered part lies between two comments, and the first of
// them holds what the build had in its place.
{
  const START = "prerendered ";
  const END = "/prerendered";

  const markedParts = () => {
    const walker = document.createTreeWalker(document, NodeFilter.SHOW_COMMENT);
    const parts = [];
    let start = null;
    while (walker.nextNode()) {
      const comment = /** @type {Comment} */ (walker.currentNode);
      if (comment.data.startsWith(START)) {
        start = comment;
      } else if (start && comment.data === END) {
        parts.push({ start, end: comment });
        start = null;
      }
    }
    return parts;
  };

  const restoreShell = () => {
    for (const { start, end } of markedParts()) {
      const range = document.createRange();
      range.setStartBefore(start);
      range.setEndAfter(end);
      range.deleteContents();
      const original = JSON.parse(start.data.slice(START.length));
      if (original) {
        range.insertNode(range.createContextualFragment(original));
      }
    }
  };

  restoreShell();
  // Some parts may not have been parsed yet.
  document.addEventListener("readystatechange", restoreShell, { once: true });
}
