// Tells kinds of element apart by name. `instanceof` would fail for the elements of a frame, which has its own classes.

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Node} node
 * @param {Name} name
 * @returns {node is HTMLElementTagNameMap[Name]}
 */
function isTag(node, name) {
  return /** @type {Partial<Element>} */ (node).localName === name;
}

/**
 * @param {Element} element
 * @returns {element is HTMLIFrameElement} Also true for the <frame> of a frameset, which works alike.
 */
function isFrame(element) {
  const name = element.localName;
  return name === "iframe" || name === "frame";
}

/**
 * @param {Element} element
 * @returns {element is HTMLEmbedElement | HTMLObjectElement} These can hold a document, as a frame does.
 */
function isEmbedding(element) {
  const name = element.localName;
  return name === "embed" || name === "object";
}

module.exports = { isEmbedding, isFrame, isTag };
