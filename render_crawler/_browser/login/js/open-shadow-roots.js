// Runs before a page's own scripts. A form in a closed shadow root could not be found otherwise.

Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
  apply: (attach, host, [options]) => attach.call(host, { ...options, mode: "open" }),
});
