// Reports the page's asynchronous work to pending.js.

const BODY_READERS = ["json", "text", "arrayBuffer", "blob", "bytes", "formData"];
// Calls that answer with a promise, from another thread or process.
const PROMISING = {
  Response: BODY_READERS,
  Blob: BODY_READERS,
  SubtleCrypto: ["digest", "decrypt", "encrypt", "sign", "verify", "importKey", "generateKey", "deriveKey", "deriveBits"],
  CacheStorage: ["open", "match", "has", "keys"],
  Cache: ["match", "matchAll", "put", "add", "addAll", "keys"],
  CookieStore: ["get", "getAll", "set"],
  StorageManager: ["estimate", "getDirectory", "persisted"],
  Permissions: ["query"],
  IDBFactory: ["databases"],
  HTMLImageElement: ["decode"],
  FontFace: ["load"],
  FontFaceSet: ["load"],
  Scheduler: ["postTask", "yield"],
};
// After a message, a socket or worker gets this long to send another; at most so many times.
const LINGER_MS = 350;
const LINGERS = 8;

let dataRequests = [];
let repeatedRequests = new Map();

function holdRequest(win, method, address, body) {
  const url = absolute(address, win.document.baseURI);
  if (!url) return () => {};
  if (dataRequests.length < 50) dataRequests.push(url.href.slice(0, 2000));
  const payload = typeof body === "string" ? body.slice(0, 500) : "";
  // One address may serve both queries and a poll, so the words of its parameters count, but not their numbers and ids.
  const words = `${url.search} ${payload.slice(0, 100)}`.replace(/([?&](t|_|sid)=)[^& ]*|[\w-]*\d[\w-]*/g, "$1");
  const key = `${method} ${url.origin}${url.pathname}${words}`.slice(0, 300).toWellFormed();
  const exact = `${key}${url.search.replace(/\d{10,}/g, "")} ${payload}`;
  if (!isWorthWaiting(key) || repeatedRequests.get(exact) >= TIGHT_POLLS) return () => {};
  const earlier = repeatedRequests.get(exact) ?? 0;
  const release = hold(PATIENCE.request, key, true);
  return () => {
    repeatedRequests.set(exact, earlier + 1);
    release();
  };
}

function holdUntil(target, events, release) {
  for (const name of events) listen(target, name, release, { once: true });
}

function installRequests(win) {
  wrap(win, "fetch", (fetch) => function (resource, init) {
    const method = String(init?.method ?? resource?.method ?? "GET").toUpperCase();
    const release = holdRequest(win, method, resource?.url ?? resource, init?.body);
    return holding(apply(fetch, this, arguments), release);
  });
  const opened = new WeakMap();
  watchMethod(win.XMLHttpRequest.prototype, "open", (request, args) => opened.set(request, args));
  watchMethod(win.XMLHttpRequest.prototype, "send", (request, [body]) => {
    if (request.readyState !== 1) return;
    const [method, address, async = true] = opened.get(request) ?? [];
    if (async) holdUntil(request, ["loadend"], holdRequest(win, String(method).toUpperCase(), address, body));
  });
  // A stream that keeps sending is followed for as long as a request would be waited for.
  const firstRead = new WeakMap();
  const reading = (read) => function () {
    if (!firstRead.has(this)) firstRead.set(this, realNow());
    const left = firstRead.get(this) + PATIENCE.request - realNow();
    const result = apply(read, this, arguments);
    return left > 0 ? holding(result, hold(Math.min(left, PATIENCE.stream), `stream ${win.origin}`)) : result;
  };
  const stream = win.ReadableStream.prototype;
  wrap(win.ReadableStreamDefaultReader.prototype, "read", reading);
  wrap(stream, "pipeTo", reading);
  wrap(stream, "values", (values) => function () {
    const iterator = apply(values, this, arguments);
    wrap(iterator, "next", reading);
    return iterator;
  });
  stream[Symbol.asyncIterator] = stream.values;
}

function installChannels(win) {
  const expecting = new WeakMap();
  function watch(channel, patience, key) {
    let release = hold(patience, key);
    let rounds = 0;
    const expect = (milliseconds, reason) => {
      const earlier = release;
      release = rounds++ < 2 * LINGERS ? hold(milliseconds, reason) : () => {};
      return earlier;
    };
    expecting.set(channel, () => {
      // Sending is no answer, so the first wait goes on.
      if (rounds) expect(patience, `reply from ${key}`)();
    });
    listen(channel, "message", () => expect(LINGER_MS)());
    holdUntil(channel, ["error", "close"], () => release());
    return () => expect(LINGER_MS)();
  }
  const named = (kind, address) => `${kind} ${String(address).replace(/^blob:.*|[?#].*/, "").slice(0, 200)}`;
  const heard = new WeakMap();
  watchConstructor(win, "Worker", (worker, [address]) => watch(worker, PATIENCE.worker, named("worker", address)));
  watchConstructor(win, "WebSocket", (socket) => watch(socket, PATIENCE.socket, named("socket", socket.url)));
  watchConstructor(win, "EventSource", (source) => heard.set(source, watch(source, PATIENCE.socket, named("events", source.url))));
  // An event stream names its own event types.
  namedEventListened = (target, type) => heard.has(target) && type !== "open" && listen(target, type, heard.get(target));
  watchMethod(win.Worker.prototype, "postMessage", (worker) => expecting.get(worker)?.());
  wrap(win.WebSocket.prototype, "send", (send) => function (message) {
    // What a click sends over a socket could be a write, and cannot be told from a read.
    if (phase === "click") return;
    expecting.get(this)?.();
    apply(send, this, [message]);
  });
}

/** Schedulers such as React's go on by posting themselves a message, which may arrive later than one of ours. */
function installPorts(win) {
  const underWay = new WeakMap();
  watchConstructor(win, "MessageChannel", ({ port1, port2 }) => {
    const releases = [];
    for (const port of [port1, port2]) {
      underWay.set(port, releases);
      // An answer on the sending port counts too, in case the other has been handed to a worker.
      listen(port, "message", () => releases.shift()?.());
    }
  });
  watchMethod(win.MessagePort.prototype, "postMessage", (port) => {
    if (underWay.has(port) && messagesHeld++ < STIRRED_TURNS) underWay.get(port).push(hold(PATIENCE.message));
    else stir();
  });
}

let messagesHeld = 0;
let namedEventListened = () => {};

function installSources(win) {
  installRequests(win);
  installChannels(win);
  const promising = (original) => function () {
    return holding(apply(original, this, arguments), hold(PATIENCE.request));
  };
  for (const name in PROMISING) for (const method of PROMISING[name]) wrap(win[name]?.prototype, method, promising);
  for (const method of ["compile", "compileStreaming", "instantiate", "instantiateStreaming"]) wrap(win.WebAssembly, method, promising);
  wrap(win, "createImageBitmap", promising);
  // Only until it is granted: a page that elects a leader among its tabs keeps the lock for good.
  wrap(win.LockManager?.prototype, "request", (request) => function (...args) {
    const [callback, release] = [args.pop(), hold(PATIENCE.message, `lock ${String(args[0]).slice(0, 100)}`)];
    return apply(request, this, [...args, (lock) => (release(), callback(lock))]);
  });

  const until = (events) => (original) => function () {
    const made = apply(original, this, arguments);
    holdUntil(made ?? this, events, hold(PATIENCE.storage));
    return made;
  };
  for (const method of ["open", "deleteDatabase"]) wrap(win.IDBFactory.prototype, method, until(["success", "error", "blocked"]));
  wrap(win.IDBDatabase.prototype, "transaction", until(["complete", "abort"]));
  for (const method of ["readAsText", "readAsDataURL", "readAsArrayBuffer"]) wrap(win.FileReader.prototype, method, until(["loadend"]));
  wrap(win.Document.prototype, "startViewTransition", (start) => function () {
    const transition = apply(start, this, arguments);
    const release = hold(PATIENCE.storage);
    then(transition.updateCallbackDone, release, release);
    // In a hidden tab the animation is skipped, which is no error of the page's.
    then(transition.ready, undefined, () => {});
    return transition;
  });

  installPorts(win);
  listen(win, "message", stir);
}

function installLoadHolds(win) {
  // A frame's first, empty document never reports that it has loaded.
  if (win.document.readyState !== "complete" && win.location.href !== "about:blank") {
    if (win === window) holdUntil(win.document, ["DOMContentLoaded"], hold(2 ** 30));
    holdUntil(win, ["load"], hold(PATIENCE.load, `load ${win.location.origin}`));
  }
}
