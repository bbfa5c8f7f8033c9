// `document.open()` removes all listeners from the window and the document. These are added again after a rewrite.

const { listen } = require("natives");
const { state } = require("state");

/**
 * @template {Event} Kind
 * @param {Window | Document} target
 * @param {string} type
 * @param {(event: Kind) => void} listener
 * @param {AddEventListenerOptions} [options]
 */
function addLastingListener(target, type, listener, options) {
  const add = () => listen(target, type, listener, options);
  add();
  if (target === window || target === document) {
    state.rewriting.listenerAdders.push(add);
  }
}

function addLastingListenersAgain() {
  state.rewriting.listenerAdders.forEach((add) => add());
}

module.exports = { addLastingListenersAgain, addLastingListener };
