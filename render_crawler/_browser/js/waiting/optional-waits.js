// Some waits are for what most pages never bring. They are dropped once pages have spent them in vain, unless one
// page has gained by them.

const { state } = require("state");

/** unanswered_requests.py knows such keys by it. */
const KEY_PREFIX = "optional ";
const MAX_KEY_LENGTH = 300;

/** @param {string} name What makes two waits the same kind of wait. */
function optionalKey(name) {
  return `${KEY_PREFIX}${name}`.slice(0, MAX_KEY_LENGTH).toWellFormed();
}

/** @param {string} key */
function isKnownInVain(key) {
  return state.waiting.endlessKeys.has(key);
}

/** @param {string} key */
function noteUseful(key) {
  state.view.answeredKeys.add(key);
  state.waiting.unansweredKeys.delete(key);
}

/** @param {string} key */
function noteInVain(key) {
  if (!state.view.answeredKeys.has(key)) {
    state.waiting.unansweredKeys.add(key);
  }
}

module.exports = { isKnownInVain, noteInVain, noteUseful, optionalKey };
