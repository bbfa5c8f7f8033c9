// A single-page app: the served HTML is empty, and this script draws every page from walks.json.

const MENU = `<nav><a href="/">Fernway Walks</a> <a href="/walks">All walks</a></nav>`;

const walks = await (await fetch("/walks.json")).json();

function viewFor(path) {
  if (path === "/") {
    return { title: "Fernway Walks", content: "<p>Day walks by the sea, over the moor and through the woods.</p>" };
  }
  if (path === "/walks") {
    const items = walks.map((walk) => `<li><a href="/walks/${walk.id}">${walk.name}</a>, ${walk.km} km</li>`);
    return { title: "All walks", content: `<ul>${items.join("")}</ul>` };
  }
  const walk = walks.find(({ id }) => path === `/walks/${id}`);
  if (walk) {
    return { title: walk.name, content: `<p>${walk.route}</p>` };
  }
  return { title: "Page not found", content: "" };
}

function render() {
  const { title, content } = viewFor(location.pathname);
  document.title = title;
  document.getElementById("app").innerHTML = `${MENU}<main><h1>${title}</h1>${content}</main>`;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  history.pushState(null, "", link.href);
  render();
});
addEventListener("popstate", render);
render();
