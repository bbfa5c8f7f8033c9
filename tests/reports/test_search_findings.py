"""Findings on robots rules, canonicals, hreflang, JSON-LD, previews and sitemaps."""

import pytest
from msgspec.structs import replace
from reports.logs import ORIGIN, facts, served

from render_crawler._model.audit import Audit, TagChange
from render_crawler._model.records import Listed

NOINDEX = {"served": facts(robots="noindex")}


def canonical(*paths, **fields):
    first, *others = (ORIGIN + path if path.startswith("/") else path for path in paths)
    return facts(paths[0], canonical=first, other_canonicals=tuple(others), **fields)


def versions(**paths):
    return facts(str(paths), hreflang=tuple((code.replace("_", "-"), ORIGIN + path) for code, path in paths.items()))


@pytest.mark.parametrize(
    ("before", "after", "severity"),
    [
        (None, "googlebot: noindex", "high"),
        ("noindex", None, "high"),
        (None, "bingbot: noindex", "medium"),
        (None, "max-image-preview:large", "low"),
        ("noindex", "noindex, googlebot: noindex", None),
    ],
)
def test_a_change_of_robots_rules_weighs_by_what_google_does(new_log, before, after, severity):
    log = new_log().page("/", served=facts(robots=before), live=facts(robots=after))

    assert log.severities("robots_changed").get("/") == severity


@pytest.mark.parametrize(
    ("before", "after", "severity"),
    [
        (facts(), canonical("/a"), "low"),
        (facts(), canonical("https://www.production.test/a"), "low"),
        (facts(), canonical("/"), "medium"),
        (canonical("/"), canonical("/a"), "high"),
        (canonical("/a"), facts(), "high"),
    ],
)
def test_a_canonical_that_only_a_script_sets_is_not_high(new_log, before, after, severity):
    log = new_log().page("/", "/a").page("/a", served=before, live=after)

    assert log.severities("canonical_changed") == {"/a": severity}


def test_two_canonicals_conflict_unless_they_are_one_page(new_log):
    log = new_log().page("/", served=canonical("/", "/?utm_source=x"))
    log.page("/caf%C3%A9", served=canonical("/caf%c3%a9", "/caf%C3%A9"))
    log.page("/a", served=canonical("/a"), live=canonical("/a", "/")).page("/b", served=canonical("/b", "/a"))

    assert log.found("canonical_conflict") == {"/a": "names /a and / with JavaScript", "/b": "names /b and /a"}


def test_a_canonical_must_lead_to_a_page_that_can_be_indexed(new_log):
    log = new_log().page("/").error("/404").error("/401", 401).redirect("/old", "/").page("/hidden", **NOINDEX)
    log.checked("/gone", "dead", status=410).checked("/wall", "unknown", status=429)
    log.checked("/far", "ok", status=200, served=facts(robots="googlebot: none"))
    log.checked("/bounce", "redirect", status=302, redirect_to="/bounce")
    targets = ["/bounce", "/404", "/401", "/old", "/hidden", "/gone", "/wall", "/far", "/unknown", "file:///a.html"]
    for number, target in enumerate(targets):
        log.page(f"/{number}", served=canonical(target))
    log.page("/new", served=canonical("https://live.test/new")).checked("https://live.test/new", "dead", status=404)
    log.page("/self", served=canonical("/self", robots="noindex"))
    log.page("/both", served=canonical("/hidden", robots="noindex"))

    assert list(log.found("canonical_invalid").values()) == [
        "the canonical /404 is broken (404)",
        "the canonical /old redirects to /",
        "the canonical /hidden is noindex",
        "the canonical /gone is broken (410)",
        "the canonical /far is noindex",
        '"file:///a.html" is no http(s) address',
    ]


def test_targets_that_were_not_loaded_are_owned_up_to(run, new_log):
    assert (
        "did not load 1 canonical or hreflang target" in run("compare", new_log().page("/", served=canonical("/x"))).out
    )


@pytest.mark.parametrize(
    ("code", "is_valid"),
    [
        *((code, True) for code in "en EN-gb zh-Hant-TW es-419 iw x-default X-Default".split()),
        *((code, False) for code in "en-UK en_US en-EU us jp en- english".split()),
    ],
)
def test_language_codes(new_log, code, is_valid):
    log = new_log().page("/", served=facts(hreflang=((code, f"{ORIGIN}/"),)))

    assert (not log.found("hreflang_invalid")) is is_valid


def test_language_versions_must_be_good_pages_that_point_back(new_log):
    pair = versions(en="/en", de="/de", x_default="/")
    log = new_log().redirect("/", "/en").page("/en", served=pair).page("/de", served=pair)
    log.page("/en?sort=1", served=replace(pair, canonical=f"{ORIGIN}/en"))
    log.page("/fr", served=versions(fr="/fr", en="/en", pt="/unknown")).page("/it", served=versions(es="/es")).error(
        "/es"
    )

    assert log.found("hreflang_invalid") == {
        "/fr": "the version for en, /en, does not point back",
        "/it": "the version for es, /es, is broken (404)",
    }


def test_only_real_changes_of_hreflang_and_json_ld_are_findings(new_log):
    product, crumbs = {"@type": "Product", "price": 5}, {"@type": "BreadcrumbList"}
    log = new_log().page("/", served=versions(en="/", de="/de"), live=versions(DE="/de", en="/"))
    log.page("/a", served=versions(en="/a"), live=versions(fr="/a"))
    log.page("/b", served=facts(structured_data=[product, crumbs]), live=facts(structured_data=[crumbs, product]))
    log.page(
        "/c", served=facts(structured_data=[product]), live=facts(structured_data=[product | {"price": 6}, crumbs])
    )

    assert log.found("hreflang_changed") == {"/a": "JavaScript adds fr → /a, and removes en → /a"}
    assert log.found("structured_data_changed") == {"/c": "JavaScript adds BreadcrumbList, and changes Product"}


def test_previews_nofollow_and_faulty_json_ld_say_what_to_edit(new_log):
    link = replace(served("/a", "Boots"), rel="nofollow", nofollow_changed=True, href="a")
    audit = Audit(preview_changes=(TagChange("og:title", None, "Boots"),))
    log = new_log().page("/", link, served=facts(structured_data_error="a stray comma"), audit=audit)

    assert log.found("preview_changed") == {"/": 'og:title: none → "Boots"'}
    assert log.found("nofollow_changed") == {"/": 'JavaScript adds nofollow to href="a" (Boots)'}
    assert log.found("structured_data_invalid") == {"/": "a stray comma"}


def test_a_sitemap_conflicts_with_what_is_not_to_be_indexed(new_log):
    log = new_log(sitemaps=True).queue("/404", via="sitemap").page("/").error("/404").error("/429", 429)
    log.redirect("/old", "/").page("/hidden", **NOINDEX).page("/copy", served=canonical("/")).page(
        "/unlisted", **NOINDEX
    )
    log.page("/bing", served=facts(robots="bingbot: noindex")).listed("/", "/429", "/old", "/hidden", "/copy", "/bing")

    assert set(log.found("sitemap_conflict")) == {"/404", "/old", "/hidden", "/copy"}


def test_resources_are_judged_for_googlebot_and_not_for_the_crawl(new_log):
    forbidden = {"https://cdn.test/app.js": "Disallow: /"}
    log = new_log().page("/", blocked=[f"{ORIGIN}/api"]).page("/a", audit=Audit(blocked_for_google=forbidden))

    assert log.found("blocked_resource") == {"/a": "https://cdn.test/app.js (Disallow: /)"}


@pytest.mark.parametrize(("from_folder", "count"), [(True, 0), (False, 5)])
def test_our_folder_server_adds_a_slash_that_is_no_finding(run, new_log, from_folder, count):
    log = new_log(from_folder=from_folder, sitemaps=True).page("/", "/docs", "/old", served=facts(title="Home"))
    log.redirect("/docs", "/docs/").redirect("/old", "/docs").listed("/docs")
    log.page("/docs/", served=canonical("/docs/"), live=canonical("/docs"))
    kinds = ["canonical_changed", "canonical_invalid", "sitemap_conflict", "redirect_chain"]

    found = [kind for kind in kinds if log.found(kind)] + [
        path for path in log.found("link_to_redirect") if path == "/docs"
    ]

    assert len(found) == count
    assert ("/docs</loc>" in run("export", log, "--format", "sitemap").out) is from_folder


def test_a_version_may_point_back_from_the_sitemap(new_log):
    log = new_log(sitemaps=True).page("/", served=versions(de="/de")).page("/de").listed("/de")

    assert list(log.found("hreflang_invalid")) == ["/"]
    assert log.add(Listed(pages={}, has_hreflang=True)).found("hreflang_invalid") == {}


@pytest.mark.parametrize(
    ("date", "is_listed"),
    [("25 jun 2010 15:00:00 pst", False), ("2026-01-04", False), ("2026-01-06", True), ("soon", True)],
)
def test_a_page_past_its_end_date_is_not_indexable(run, new_log, date, is_listed):
    log = new_log().page("/", served=facts(robots=f"unavailable_after: {date}"))

    assert ("<loc>" in run("export", log, "--format", "sitemap").out) is is_listed


def test_a_script_that_hides_an_error_view_from_search_follows_google(new_log):
    log = (
        new_log()
        .page("/")
        .page("/gone", served=facts(), live=facts(robots="noindex", h1="Page not found", main_words=9))
    )
    log.page(
        "/empty", served=facts(), live=facts(robots="noindex"), audit=Audit(failed_requests={ORIGIN: "status 404"})
    )

    assert (log.severities("soft_404"), log.severities("robots_changed")) == ({"/gone": "medium"}, {"/empty": "medium"})
