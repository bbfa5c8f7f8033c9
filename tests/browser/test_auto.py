"""--mode auto gives what a full load gives, or falls back."""

from support.site import api, html, javascript

PAGES = [f"/item/{n}" for n in range(30)]
SHOW = """
async function show() {
  v.textContent = '';
  const { title, links } = await (await fetch('/data' + location.pathname)).json();
  document.title = title;
  for (const href of links) link(href, v);
}
show();
"""


def app(site, router):
    site["/"] = html(*PAGES)
    site |= dict.fromkeys(PAGES, html(body="<p id=v>", script=SHOW + router))
    site |= {f"/data{path}": api({"title": path, "links": [f"//outside.test{path}"]}) for path in PAGES}


def is_exact(result):
    found = {path: (result.pages[path].title, list(result.links(path))) for path in PAGES}
    return found == {path: (path, [f"http://outside.test{path}"]) for path in PAGES}


def count(result, loaded):
    return sum(result.pages[path].loaded == loaded for path in PAGES)


def test_a_router_that_listens_to_the_back_button_is_used(site, crawl):
    app(site, "onpopstate = show")

    result = crawl(mode="auto", concurrency=1)

    assert is_exact(result) and count(result, "route") > 15
    assert {result.pages[path].status for path in PAGES} == {200}


def test_a_router_that_takes_over_clicks_is_used(site, crawl):
    app(site, "onclick = e => { e.preventDefault(); history.pushState(0, '', e.target.href); show() }")

    result = crawl(mode="auto", concurrency=1)

    assert is_exact(result) and count(result, "route") > 15


def test_an_app_without_a_router_that_cannot_be_rewritten_is_loaded_in_full(site, crawl):
    app(site, "const declaredOnce = 1")

    result = crawl(mode="auto")

    assert is_exact(result) and count(result, "browser") == len(PAGES)


def test_a_router_that_goes_wrong_later_is_dropped_and_its_pages_are_loaded_again(site, crawl):
    app(site, "onpopstate = () => show().then(() => location.pathname.slice(6) >= 18 && link('/stale', v))")

    result = crawl(mode="auto", concurrency=1)

    assert is_exact(result)
    assert [page.loaded for page in result.of("page") if page.url == site.url("/item/18")] == ["route", "browser"]


def test_pages_whose_scripts_add_nothing_get_no_tab_and_are_not_presented_as_rendered(site, crawl):
    site |= {"/": html(*PAGES), "/app.js": javascript("")} | dict.fromkeys(
        PAGES, html("/", body="<script src=/app.js></script>")
    )

    result = crawl(mode="auto", concurrency=1)

    skipped = [result.pages[path] for path in PAGES if result.pages[path].loaded == "http"]
    assert len(skipped) > 15
    assert {(page.live, page.links[0].rendered) for page in skipped} == {(None, None)}


def test_a_link_on_the_very_last_page_is_caught_by_the_closing_check(site, crawl):
    add = (
        "if (location.pathname === '/item/29') document.body.appendChild(document.createElement('a')).href = '/hidden'"
    )
    site |= {"/": html(*PAGES), "/app.js": javascript(add), "/hidden": html()}
    site |= dict.fromkeys(PAGES, html(body="<script src=/app.js></script>"))

    assert "/hidden" in crawl(mode="auto", concurrency=1).ok


def test_a_redirect_stub_with_a_script_is_requested_once(site, crawl):
    site |= {"/": html("/old"), "/old": html(head="<meta http-equiv=refresh content='0;/'>", script="location = '/'")}

    assert crawl(mode="auto", max_time=20).pages["/old"].outcome == "redirect"
    assert len(site.asked("/old")) == 1
