// A small router over prerendered pages. The menu, the shelves and the products exist only once it has run.

import { products } from "./products.js";

const MENU = { "/catalog": "Catalog", "/journal/": "Journal" };

const card = ({ id, name, price }) => `<a href="/product?id=${id}"><h3>${name}</h3><p>€${price}</p></a>`;
const cards = (items) => `<div class="cards">${items.map(card).join("")}</div>`;

const views = {
  "/shelf"(query) {
    const items = products.filter((product) => product.shelf === query.get("name"));
    return items.length && { title: `All ${items[0].shelf}`, content: cards(items) };
  },
  "/product"(query) {
    const product = products.find(({ id }) => id === query.get("id"));
    const related = products.filter((other) => other !== product && other.shelf === product?.shelf);
    return product && {
      title: product.name,
      content: `<p>${product.story}</p><p class="price">€${product.price}</p><h2>Also on this shelf</h2>${cards(related)}`,
    };
  },
};

function render() {
  const featured = document.getElementById("featured");
  if (featured) featured.innerHTML = products.filter((product) => product.isNew).map(card).join("");
  const view = views[location.pathname];
  if (!view) return;
  const { title, content } = view(new URLSearchParams(location.search)) || { title: "Not found", content: "" };
  document.title = `${title} | Fernway`;
  document.querySelector("main").innerHTML = `<h1>${title}</h1>${content}`;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || !(link.pathname in views) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  history.pushState(null, "", link.href);
  render();
});
addEventListener("popstate", () => (location.pathname in views ? render() : location.reload()));

const menu = Object.entries(MENU).map(([href, label]) => `<a href="${href}">${label}</a> `);
document.querySelector("nav").insertAdjacentHTML("afterbegin", menu.join(""));
render();
