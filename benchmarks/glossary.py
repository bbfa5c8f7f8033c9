"""A site of tiny pages, each filled in by one short script from one data file.

There is next to nothing to run, so it shows what a crawler spends on a page by itself.
"""

from aiohttp import web
from distant_site import DistantSite

PAGE = '<!doctype html><title>Glossary</title><main></main><script src="/entry.js"></script>'
SCRIPT = """
fetch(`/api${location.pathname}`).then((answer) => answer.json()).then(({ term, related }) => {
  const links = related.map((path) => `<a href="${path}">${path}</a>`);
  document.querySelector("main").innerHTML = `<h1>${term}</h1><p class="related">${links.join(" ")}</p>`;
});
"""
RELATED_TERMS = 8


class Glossary(DistantSite):
    finished = ".related"

    def __init__(self, terms, round_trip):
        paths = ["/", *(f"/term/{n}" for n in range(1, terms))]
        related = {
            path: [paths[(RELATED_TERMS * n + step) % terms] for step in range(1, RELATED_TERMS + 1)]
            for n, path in enumerate(paths)
        }
        super().__init__({path: sorted(set(others) - {path}) for path, others in related.items()}, round_trip)

    def answer(self, request):
        if request.path == "/entry.js":
            return web.Response(text=SCRIPT, content_type="text/javascript", headers={"Cache-Control": "max-age=86400"})
        path = request.path.removeprefix("/api")
        if path not in self.pages:
            return web.Response(status=404)
        if request.path.startswith("/api/"):
            return web.json_response({"term": f"Term {path}", "related": self.pages[path]})
        return web.Response(text=PAGE, content_type="text/html")
