import pytest
from reports.logs import facts, old_facts, removed, scripted

MISSING = {"status": 200, "view_hash": "missing", "live": facts("missing", h1="Oops")}


def test_a_clean_site_has_no_findings(new_log):
    log = new_log().page("/", "/a", "/old", "https://other.test/").page("/a", "/").redirect("/old", "/a")

    assert log.skip("https://other.test/", "scope").compare().findings == ()


@pytest.mark.parametrize(
    ("field", "before", "after", "detail"),
    [
        ("title", "Shop", "Boots", '"Shop" → "Boots"'),
        ("title", "Page 1", "Page 2", '"Page 1" → "Page 2"'),
        ("title", "Galaxy S23Ultra", "Galaxy S24Ultra", '"Galaxy S23Ultra" → "Galaxy S24Ultra"'),
        ("title", "Shop 10:00:01", "Boots 10:00:02", '"Shop 10:00:01" → "Boots 10:00:02"'),
        ("description", None, "Boots", 'none → "Boots"'),
        ("h1", "Boots", None, '"Boots" → none'),
        ("robots", "noindex", "index", '"noindex" → "index"'),
        ("robots", None, "none", 'no rules → "none"'),
        ("canonical", "https://a.test/", "https://a.test/b", '"https://a.test/" → "https://a.test/b"'),
        ("title", "Fish &amp; chips", "Fish\u00a0& chips", None),
        ("h1", "Two words", "Two\u200bwords", None),
        ("title", "Café", "Cafe\u0301", None),
        ("title", "Prices", "Prices (10:42 PM)", None),
        ("title", "As of 2026-01-05T10:00:00Z", "As of 2026-01-06T11:00:00.123Z", None),
        ("description", "Updated Jan 5, 2026", "Updated 1/6/2026, 9:00:00 AM", None),
        ("title", "Cart k3j9x0q2ma", "Cart 7fh2k1p0zz", None),
        ("title", "Cart 1767607200000", "Cart 3f2b8c1e-aaaa-4bbb-8ccc-0123456789ab", None),
        ("robots", None, "index, follow", None),
        ("robots", "nofollow, noindex", "none", None),
        ("canonical", "https://a.test/", "https://a.test/?utm_source=x#top", None),
    ],
)
def test_only_real_changes_are_findings(new_log, field, before, after, detail):
    log = new_log().page("/", served=facts(**{field: before}), live=facts(**{field: after}))

    assert [(f.kind, f.detail) for f in log.compare().findings] == ([(f"{field}_changed", detail)] if detail else [])


def test_a_page_whose_scripts_were_not_run_is_not_said_to_change(new_log):
    assert new_log(mode="auto").page("/", live=None).compare().findings == ()


def test_a_refresh_or_a_new_token_is_no_removed_link(new_log):
    links = (
        removed("/gone"),
        removed("/basic", via="redirect"),
        removed("/cart?t=1767607200"),
        scripted("/cart?t=1767607999"),
    )

    assert new_log().page("/", *links).found("link_removed") == {"/": 'href="/gone" (on)'}


def test_errors_blocked_requests_routes_and_404_shells_are_reported(new_log):
    log = new_log().page(
        "/", "/#/a", "/b", js_errors=["x is not defined"], blocked=["https://shop.test/api"], served=old_facts()
    )
    log.page("/#/a").page("/b", status=404)

    assert log.found("js_error") == {"/": "x is not defined"}
    assert log.found("blocked_resource") == {"/": "/api"}
    assert list(log.found("hash_route")) == list(log.found("js_only_page")) == ["/#/a"]
    assert list(log.found("served_as_404")) == ["/b"]


def test_a_sitemap_page_is_an_orphan_unless_links_lead_to_it(new_log):
    log = new_log(sitemaps=True).queue("/alone", via="sitemap").queue("/linked", via="sitemap")

    assert list(log.page("/", "/linked").pages("/alone", "/linked").found("orphan")) == ["/alone"]


def test_a_broken_link_names_the_pages_and_redirects_that_lead_to_it(new_log):
    log = new_log().page("/", "/a", scripted("/dead")).page("/a", "/old").redirect("/old", "/dead").error("/dead", 410)

    assert log.found("broken_link") == {"/dead": "410"}
    assert log.sources("broken_link") == {"/dead": ["/", "/a", "/old"]}


def test_only_an_address_that_leads_nowhere_is_broken(new_log):
    log = new_log().page("/", "/500", "/401", "/403", "/429", "/dns", "/timeout", "/too_large")
    for status in (500, 401, 403, 429):
        log.error(f"/{status}", status)
    for error in ("dns", "timeout", "too_large"):
        log.failure(f"/{error}", error)

    assert set(log.found("broken_link")) == {"/500", "/dns"}
    assert set(log.probe(status=403).found("broken_link")) == {"/500", "/dns", "/403"}


def test_a_chain_is_reported_at_its_first_hop_and_a_loop_is_broken(new_log):
    log = new_log().page("/", "/1", "/x").redirect("/1", "/2").redirect("/2", "/3").redirect("/3", "/")
    log.redirect("/x", "/y").redirect("/y", "/x")

    assert log.found("redirect_chain") == {"/1": "/1 → /2 → /3 → /"}
    assert log.found("broken_link") == {"/x": "redirect loop: /x → /y → /x"}


def test_a_cookie_bounce_is_no_finding(new_log):
    log = new_log().redirect("/", "/hello").redirect("/hello", "/set").redirect("/set", "/", by_script=True)

    assert log.queue("/").page("/").compare().findings == ()


def test_a_router_that_tidies_the_address_does_not_redirect(new_log):
    log = new_log().page("/", "/go", "/old", "/list", final_url="/#/home").redirect("/go", "/", by_script=True)
    log.page("/old", final_url="/new").page("/list", final_url="/list/?page=1")

    assert set(log.found("script_redirect")) == {"/go", "/old"}


def test_a_soft_404_shows_what_a_made_up_address_shows(new_log):
    log = new_log().probe(**MISSING).page("/", "/old", "/?p=9", "/about-404s").page("/old", **MISSING)
    log.page("/?p=9", **MISSING).page("/about-404s", live=facts("article", title="404 not found", h1="Not found"))

    assert log.sources("soft_404") == {"/old": ["/"], "/?p=9": ["/"]}
    assert log.found("duplicate") == {}


def test_the_start_page_is_no_soft_404_where_it_stands_in_for_missing_pages(new_log):
    log = new_log().probe(**MISSING)
    for path in ("/", "/index.html", "/?ref=menu", "/#/home", "/old"):
        log.page(path, **MISSING)

    assert list(log.found("soft_404")) == ["/old"]


@pytest.mark.parametrize(("target", "found"), [("/en/", ["/old"]), ("/login", []), ("/404", [])])
def test_a_redirect_to_where_made_up_addresses_go_is_a_soft_404(new_log, target, found):
    log = new_log().probe(status=302, redirect_to=target).redirect("/", "/en/").page("/en/", "/old", "/en")
    log.redirect("/old", target).redirect("/en", "/en/").page("/login").error("/404")

    assert list(log.found("soft_404")) == found


def test_a_copy_is_a_duplicate_unless_it_defers_or_says_nothing(new_log):
    log = new_log().page("/")
    for path, fields in {
        "/a": {},
        "/a/copy": {},
        "/a?sort=1": {"canonical": "https://www.production.test/a"},
        "/print": {"robots": "noindex"},
    }.items():
        log.page(path, served=facts("article", **fields))
    log.page("/x", served=facts("tiny", words=3)).page("/y", served=facts("tiny", words=3))

    assert log.found("duplicate") == {"/a/copy": "the same text as /a"}


def test_a_baseline_on_another_origin_leaves_only_what_is_new(new_log):
    old = new_log("http://shop.test/", name="old.jsonl", origin="https://www.shop.test")
    old.redirect("http://shop.test/", "/").page("/", scripted("/known"), "/a").pages("/known", "/a")
    new = new_log(origin="http://127.0.0.1:4000").page("/", scripted("/known"), scripted("/a")).pages("/known", "/a")

    assert [(f.kind, f.url) for f in new.compare(baseline=str(old.write())).findings] == [
        ("js_only_page", new.url("/a"))
    ]


def test_a_soft_404_that_only_a_sitemap_lists_is_an_orphan_too(new_log):
    missing = {"view_hash": "missing", "served": facts("Not found"), "live": facts("Not found")}
    log = new_log(sitemaps=True).page("/").queue("/alone", via="sitemap").page("/alone", **missing).probe(**missing)

    assert list(log.found("soft_404")) == list(log.found("orphan")) == ["/alone"]
