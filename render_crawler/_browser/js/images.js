// With images switched off, the browser never tells a page that one has loaded, and some apps wait for that.

const announced = new WeakMap();
const parsed = new Promise((resolve) => listen(document, "DOMContentLoaded", resolve));

function announceImage(image) {
  const source = attribute(image, "src") ?? attribute(image, "srcset");
  if (!source || /^(data|blob):/.test(source) || announced.get(image) === source) return;
  announced.set(image, source);
  const release = hold(PATIENCE.storage);
  // A real image takes long enough for the page's scripts to have added their handlers.
  then(then(parsed, nextTurn), () => {
    dispatch(image, new Event("load"));
    release();
  });
}

function announceImagesIn(records) {
  for (const { addedNodes, target, attributeName } of records) {
    if (attributeName && target.localName === "img") announceImage(target);
    for (const node of addedNodes) {
      if (node.localName === "img") announceImage(node);
      else if (node.firstElementChild) for (const image of select(node, "img")) announceImage(image);
    }
  }
}

function installImages(win) {
  const prototype = win.HTMLImageElement.prototype;
  for (const name of ["src", "srcset"]) {
    const { set } = getOwnPropertyDescriptor(prototype, name);
    defineProperty(prototype, name, {
      set(value) {
        apply(set, this, [value]);
        announced.delete(this);
        announceImage(this);
      },
    });
  }
  prototype.setAttribute = function (name, value) {
    apply(win.Element.prototype.setAttribute, this, [name, value]);
    if (name === "src") announceImage(this);
  };
  for (const [name, loaded] of [["complete", true], ["naturalWidth", 1], ["naturalHeight", 1]]) {
    const real = getter(prototype, name);
    defineProperty(prototype, name, { get() { return real(this) || (announced.has(this) ? loaded : real(this)); } });
  }
  prototype.decode = async () => {};
  // Drawing an image that never came would throw.
  wrap(win.CanvasRenderingContext2D.prototype, "drawImage", (draw) => function (image) {
    if (!announced.has(image)) apply(draw, this, arguments);
  });
}
