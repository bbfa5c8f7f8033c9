"""Without a router, --mode auto writes a document over the previous one, unless that could leave anything behind."""

import pytest
from support.site import Answer, api, html, javascript

PAGES = [f"/item/{n}" for n in range(14)]
# It comes after the first samples and before the first later check, so only the rules can get it and the next right.
ODD = "/item/8"
AFTER_ODD = "/item/9"
SHOW = """
fetch('/data' + location.pathname).then(answer => answer.json()).then(({ title, code }) => {
  document.title = title;
  link('//outside.test' + title);
  (0, eval)(code);
});
"""


@pytest.fixture(autouse=True)
def rewrites_early(monkeypatch):
    monkeypatch.setattr("render_crawler._browser.page.moves._FULL_LOADS_BEFORE_REWRITING", 1)


def documents(site, *, script="", code_by_path=None, **parts):
    """All pages have the same scripts. `code_by_path` comes with their data."""
    site["/"] = html(*PAGES)
    site["/show.js"] = javascript(SHOW + script)
    for path in PAGES:
        site[path] = html(
            body=f"<h1>Café {path}</h1>", script="document.write('<script src=/show.js></scr' + 'ipt>')", **parts
        )
        site[f"/data{path}"] = api({"title": path, "code": (code_by_path or {}).get(path, "")})


def shown(result):
    return {path: (page.live, sorted(result.links(path)), page.js_errors) for path, page in result.pages.items()}


def rewritten(result):
    return {path for path, page in result.pages.items() if page.loaded == "route"}


def test_a_rewritten_page_has_what_a_full_load_has(site, crawl):
    documents(
        site,
        script="""
          var visits = (visits || 0) + 1;
          document.seen = (document.seen || 0) + 1;
          link(`//outside.test/visits/${visits}/${document.seen}/${window.extra}${new URL(document.referrer).pathname}`);
          document.addEventListener('DOMContentLoaded', () => link('//outside.test/parsed' + location.pathname));
          addEventListener('load', () => setTimeout(() => link('//outside.test/late' + location.pathname), 500));
          window[Symbol.for('once')] ??= link('//outside.test/once/' + document.lastModified);
          setTimeout(() => link('//outside.test/never'), 1e6);
          Object.assign(new Image(), { src: '/a.svg' }).onload = () => link('//outside.test/image');
        """,
        code_by_path={
            ODD: "window.extra = 'left'; addEventListener('load', () => location.pathname == '/item/9' && link('/stale'))"
        },
    )
    for day, path in enumerate(PAGES, start=1):
        site[path].headers["Last-Modified"] = f"Mon, {day:02} Jan 2024 00:05:09 GMT"
    site["/a.svg"] = Answer("<svg xmlns='http://www.w3.org/2000/svg'/>", content_type="image/svg+xml")
    full = shown(crawl())

    result = crawl(mode="auto", concurrency=1, fresh=True)

    assert shown(result) == full
    assert {ODD, AFTER_ODD} <= rewritten(result)


@pytest.mark.parametrize(
    ("leaves", "reads"),
    [
        ("document.head.append(Object.assign(document.createElement('script'), { text: 'const odd = 1' }))", "typeof odd != 'undefined' && link('/stale')"),
        ("customElements.define('x-odd', class extends HTMLElement {})", "customElements.get('x-odd') && link('/stale')"),
        ("new MutationObserver(() => document.links.length == 1 && location.pathname == '/item/9' && link('/stale')).observe(document, { childList: true, subtree: true })", ""),
        ("import('/once.js')", "import('/once.js').then(() => document.links.length == 1 && link('/stale'))"),
        ("fetch = (real => url => real(url.replace('/9', '/8')))(fetch)", ""),
        ("Element.prototype.isSetUp = true", "document.body.isSetUp && link('/stale')"),
        ("Object.defineProperty(window, 'isSetUp', { value: true })", "window.isSetUp && link('/stale')"),
    ],
    ids=["const", "custom element", "observer", "module", "wrapped function", "prototype", "fixed global"],
)  # fmt: skip
def test_a_page_that_leaves_something_behind_is_not_overwritten(leaves, reads, site, crawl):
    documents(site, code_by_path={ODD: leaves, AFTER_ODD: reads})
    site["/once.js"] = javascript("link('//outside.test/module')")

    result = crawl(mode="auto", concurrency=1)

    assert ODD in rewritten(result) and AFTER_ODD not in rewritten(result)
    assert not site.asked("/stale") and result.pages[AFTER_ODD].title == AFTER_ODD


def test_errors_redirects_forms_and_policies_of_one_page_are_its_own(site, crawl):
    documents(
        site,
        code_by_path={
            "/item/6": "setTimeout(() => { throw Error('Boom') })",
            "/item/8": "location = '/item/0'",
            "/item/10": "document.body.innerHTML += '<form method=post action=/write><button>'; document.forms[0].requestSubmit()",
        },
    )
    site["/item/12"].headers["Content-Security-Policy"] = "connect-src 'none'"

    result = crawl(mode="auto", concurrency=1)

    assert {path for path, page in result.pages.items() if page.js_errors} == {"/item/6", "/item/12"}
    assert result.pages["/item/8"].outcome == "redirect"
    assert not site.asked("/write")
    assert result.pages["/item/12"].title != "/item/12" and result.pages["/item/13"].title == "/item/13"


def test_what_no_rule_sees_is_found_by_the_first_sample(site, crawl):
    documents(site, script="screen.runs = (screen.runs || 0) + 1; link('//outside.test/runs/' + screen.runs)")

    result = crawl(mode="auto", concurrency=1)

    assert not rewritten(result)
    assert all("http://outside.test/runs/1" in result.links(path) for path in PAGES)


def test_a_rewritten_page_is_reused_only_while_its_script_and_data_are_unchanged(site, crawl, log):
    documents(site)
    assert ODD in rewritten(crawl(mode="auto", concurrency=1))

    site[f"/data{ODD}"] = api({"title": "/new", "code": ""})
    result = crawl(mode="auto", previous=log, fresh=True)
    assert result.pages[ODD].title == "/new" and result.pages[AFTER_ODD].loaded == "previous"

    site["/show.js"] = javascript("link('//outside.test/new-script')")
    result = crawl(mode="auto", previous=log, fresh=True)
    assert all(list(result.links(path)) == ["http://outside.test/new-script"] for path in PAGES)
