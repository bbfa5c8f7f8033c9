// Puts the page back as the app expects to find it. Each prerendered part lies between two comments, and the first of
// them holds what the build had in its place. One more comment may hold the build's attributes for <html> and <body>.
{
  const START = "prerendered ";
  const END = "/prerendered";
  const ATTRIBUTES = "prerendered-attributes ";

  const allComments = () => {
    const walker = document.createTreeWalker(document, NodeFilter.SHOW_COMMENT);
    const comments = [];
    while (walker.nextNode()) {
      comments.push(/** @type {Comment} */ (walker.currentNode));
    }
    return comments;
  };

  const markedParts = () => {
    const parts = [];
    let start = null;
    for (const comment of allComments()) {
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

  const restoreAttributes = () => {
    for (const comment of allComments().filter(({ data }) => data.startsWith(ATTRIBUTES))) {
      comment.remove();
      for (const [tag, name, value] of JSON.parse(comment.data.slice(ATTRIBUTES.length))) {
        if (value === null) {
          document.querySelector(tag)?.removeAttribute(name);
        } else {
          document.querySelector(tag)?.setAttribute(name, value);
        }
      }
    }
  };

  // An app that hydrates the whole document would take it for a mismatch.
  document.currentScript?.remove();
  restoreAttributes();
  restoreShell();
  // Some parts may not have been parsed yet.
  document.addEventListener("readystatechange", restoreShell, { once: true });
}
