const { Promise, postToPort, realSetTimeout } = require("natives");
const { state } = require("state");

// A message is the quickest way round the event loop: the browser delays timers, above all in a hidden tab.
const channel = new MessageChannel();
channel.port1.onmessage = () => {
  const callback = state.waiting.nextTurnCallbacks.shift();
  callback?.();
};

/** @returns {Promise<void>} Resolves after one turn of the event loop. */
function nextTurn() {
  return new Promise((resolve) => {
    state.waiting.nextTurnCallbacks.push(resolve);
    postToPort(channel.port2, 0);
  });
}

/**
 * @param {number} milliseconds Of real time.
 * @returns {Promise<void>}
 */
function sleep(milliseconds) {
  return new Promise((resolve) => {
    realSetTimeout(resolve, milliseconds);
  });
}

module.exports = { nextTurn, sleep };
