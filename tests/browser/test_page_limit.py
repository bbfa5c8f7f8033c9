"""A good page that is queued again keeps its place under --max-pages, and is loaded again."""

import msgspec
from support.site import html, javascript

from render_crawler import crawl_sync

PAGES = [f"/item/{n}" for n in range(30)]
ADD_LINK = (
    "if (location.pathname.slice(6) >= 8) document.body.appendChild(document.createElement('a')).href = '/hidden'"
)


def ever_good(result):
    return {result.short(page.url) for page in result.of("page") if page.outcome == "ok"}


def test_pages_whose_shortcut_is_withdrawn_at_the_limit_are_loaded_again(site, log, result):
    site |= {"/": html(*PAGES), "/app.js": javascript(ADD_LINK)}
    site |= dict.fromkeys(PAGES, html(body="<script src=/app.js></script>"))

    yielded = {page.url for page in crawl_sync(site.url(), output=log, mode="auto", concurrency=1, max_pages=12)}

    found = result()
    assert found.ok == ever_good(found) == set(map(found.short, yielded)) == {"/", *PAGES[:11]}
    assert [page.loaded for page in found.of("page") if page.url == site.url("/item/9")] == ["http", "browser"]
    assert (list(found.links("/item/9")), found.reason) == (["/hidden"], "max_pages")


def test_a_resumed_crawl_loads_them_before_any_new_page(site, crawl, log):
    site["/"], site.otherwise = html(*PAGES), html()
    first = crawl(mode="static", max_pages=5)
    withdrawn = [record for record in first.of("queued") if first.short(record.url) in PAGES[:3]]
    with log.open("ab") as file:
        file.write(msgspec.json.Encoder().encode_lines([*first.of("start"), *withdrawn]))

    found = crawl(mode="static", max_pages=5)

    assert found.ok == ever_good(found) == first.ok
    assert sorted(found.order[5:]) == PAGES[:3]
