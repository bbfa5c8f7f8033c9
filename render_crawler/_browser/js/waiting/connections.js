// The ways by which content can reach a page at any time: sockets, event streams, workers and long polls.

const { state } = require("state");

/**
 * @typedef {object} OpenConnection
 * @property {string} key
 * @property {boolean} [isConversation] The page has sent something to its own host, which may answer at any time.
 */

/** @returns {OpenConnection[]} */
function openConnections() {
  const { connections, abandoned } = state.waiting;
  for (const connection of connections) {
    if (connection.isClosed()) {
      connections.delete(connection);
    }
  }
  const longPolls = [...abandoned].map(({ key }) => ({ key: `${key}` }));
  return [...connections, ...longPolls];
}

module.exports = { openConnections };
