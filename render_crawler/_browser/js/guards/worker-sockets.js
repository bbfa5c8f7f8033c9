// With --read-only, keeps workers from sending over sockets. Their requests stop at the crawl's rules like any other.
// This script does not run in workers, so each is started from a short script of ours that then loads the page's.

const { String, listen, sourceOf } = require("natives");
const { doNothing } = require("patching");
const { state } = require("state");

/** @import { PageWindow } from "patching" */

const { BroadcastChannel } = window;

/** @param {PageWindow} win */
function guardWorkerSockets(win) {
  const channelName = String(crypto.getRandomValues(new Uint32Array(2)));
  listen(new BroadcastChannel(channelName), "message", () => state.view.clicking.heldMessages++);
  // Pages revoke a worker's address as soon as they have started it, which is before ours loads it.
  win.URL.revokeObjectURL = doNothing;
  delete (/** @type {Partial<PageWindow>} */ (win).SharedWorker);
  guardScope(win, sourceOf(guardScope), channelName, null);
}

/**
 * Runs in a window, and from its source in each worker. So it uses nothing outside itself.
 * @param {any} scope
 * @param {string} ownSource
 * @param {string} channelName Where a worker reports each message that it has held back.
 * @param {string | null} address Of the page's script that the worker is to run. Null in a window.
 */
function guardScope(scope, ownSource, channelName, address) {
  const { Blob, URL: Address, Worker } = scope;
  const { stringify } = scope.JSON;
  const absolute = (/** @type {unknown} */ url) => new Address(url, address ?? scope.document.baseURI).href;

  scope.Worker = class extends Worker {
    constructor(/** @type {unknown} */ url, /** @type {WorkerOptions | undefined} */ options) {
      const blobOf = (/** @type {string} */ code) =>
        Address.createObjectURL(new Blob([code], { type: "text/javascript" }));
      const parameters = [ownSource, channelName, absolute(url)].map((text) => stringify(text));
      const guard = `(${ownSource})(self, ${parameters});`;
      const script = stringify(absolute(url));
      const isModule = options?.type === "module";
      super(
        blobOf(isModule ? `import "${blobOf(guard)}"; import ${script};` : `${guard} importScripts(${script});`),
        options,
      );
    }
  };
  if (address === null) {
    return;
  }

  const channel = new scope.BroadcastChannel(channelName);
  scope.WebSocket.prototype.send = () => channel.postMessage(null);
  delete scope.WebSocketStream;
  delete scope.WebTransport;

  // The worker's relative addresses would otherwise go by that of our script.
  const { fetch, importScripts } = scope;
  const { open } = scope.XMLHttpRequest.prototype;
  scope.Object.defineProperty(scope, "location", { value: new Address(address) });
  scope.importScripts = (/** @type {unknown[]} */ ...urls) => importScripts(...urls.map(absolute));
  scope.fetch = (/** @type {unknown} */ input, /** @type {unknown} */ init) =>
    fetch(input instanceof scope.Request ? input : absolute(input), init);
  scope.XMLHttpRequest.prototype.open = function (/** @type {unknown[]} */ ...[method, url, ...rest]) {
    return open.call(this, method, absolute(url), ...rest);
  };
  for (const name of ["EventSource", "Request", "WebSocket"]) {
    scope[name] = new scope.Proxy(scope[name], {
      construct: (/** @type {any} */ Original, /** @type {unknown[]} */ [url, ...rest]) =>
        new Original(url instanceof scope.Request ? url : absolute(url), ...rest),
    });
  }
}

module.exports = { guardWorkerSockets };
