"""Findings on links that scripts replace, on a page's own requests, and on what --check was told."""

import pytest
from msgspec.structs import replace
from reports.logs import ORIGIN, facts, removed, served, shell, unverified

from render_crawler._model.audit import Audit, Reference

MASK = "/cdn-cgi/l/email-protection"


def test_a_link_that_scripts_replace_is_neither_broken_nor_removed(new_log):
    gone = [removed(MASK), removed("/%7B%7Burl%7D%7D"), removed("/mail", served_only="masked")]
    gone += [removed("/ID", served_only="replaced"), removed("/basic", served_only="noscript")]
    log = new_log().page("/", *gone).page("/unrendered", unverified("/mail"), live=None).page("/basic")
    for link in gone[:-1]:
        log.error(link.url)

    assert log.compare().findings == ()


def test_a_placeholder_that_stays_and_a_link_that_is_only_removed_are_still_broken(new_log):
    log = new_log().page("/", "/%7B%7Burl%7D%7D", removed("/old"), removed("/a", served_only="replaced")).page("/a")
    log.error("/%7B%7Burl%7D%7D").error("/old")

    assert set(log.found("broken_link")) == {"/%7B%7Burl%7D%7D", "/old"}
    assert log.found("link_removed") == {"/": 'href="/old" (on), href="/a" (on)'}


def test_a_failed_request_is_one_finding_with_the_pages_that_made_it(new_log):
    audit = Audit(failed_requests={f"{ORIGIN}/api/menu": "status 500"})
    log = new_log().page("/", "/a", audit=audit).page("/a", audit=audit)
    log.probe(status=200, view_hash="missing", live=facts("missing"))
    log.page("/gone", view_hash="missing", audit=Audit(failed_requests={f"{ORIGIN}/api/gone": "status 404"}))

    assert log.sources("failed_request") == {"/api/menu": ["/", "/a"]}


@pytest.mark.parametrize(
    ("trouble", "has_text", "severity"),
    [
        ("status 404", True, None),
        ("no answer", True, None),
        ("status 500", True, "low"),
        ("no answer", False, "medium"),
    ],
)
def test_another_site_s_failure_counts_where_the_page_suffers(new_log, trouble, has_text, severity):
    fields = {} if has_text else shell("/", 3)
    audit = replace(fields.pop("audit", Audit()), failed_requests={"https://api.other.test/": trouble})

    assert (
        new_log().page("/", audit=audit, **fields).severities("failed_request").get("https://api.other.test/")
        == severity
    )


def test_a_script_error_names_its_place_and_a_missing_third_party_is_low(new_log):
    log = new_log().page("/", js_errors=["Boom"], audit=Audit(error_sources={"Boom": f"{ORIGIN}/app.js:3:9"}))
    log.page("/a", js_errors=["The script https://stats.test/s.js did not load: the name was not found"])

    assert log.found("js_error")["/"] == "Boom (at /app.js:3:9)"
    assert log.severities("js_error") == {"/": "medium", "/a": "low"}


def test_a_fragment_is_broken_if_its_page_is_known_to_lack_it(new_log):
    fragments = "care caf%C3%A9 TOP notes tab=2 Alpha nope".split()
    links = [Reference(f"{ORIGIN}/a#{name}") for name in fragments]
    links += [Reference(f"{ORIGIN}{path}#nope") for path in ("/", "/old", "/unrendered", "/unsettled", "/404", "/file")]
    log = new_log(check=["anchors"]).page("/", audit=Audit(anchor_links=tuple(links)))
    log.page("/a", audit=Audit(anchors=("care", "café", "user-content-notes"))).page("/a#Alpha").redirect("/old", "/a")
    log.page("/unrendered", live=None).page("/unsettled", settled=False).error("/404").page("/file", outcome="not_html")

    assert set(log.found("broken_anchor")) == {"/#nope", "/a#nope", "/old#nope"}


def test_an_asset_is_missing_also_where_the_host_hides_that(new_log):
    assets = [Reference(f"{ORIGIN}/{name}") for name in "fine.png moved.png app.png denied.png linked.png".split()]
    log = new_log(check=["assets"]).probe(status=403).page("/", audit=Audit(assets=tuple(assets))).error("/linked.png")
    log.checked("/fine.png", "ok", status=200, content_type="image/png").checked("/denied.png", "unknown", status=403)
    log.checked("/moved.png", "redirect", status=301, redirect_to="/gone.png").checked("/gone.png", "dead", status=404)
    log.checked("/app.png", "ok", status=200, content_type="text/html")

    assert set(log.found("broken_asset")) == {"/moved.png", "/app.png", "/denied.png", "/linked.png"}


def test_a_machine_that_is_offline_calls_no_link_dead(run, new_log):
    urls = [f"https://site{number}.org/" for number in range(3)]
    log = new_log(check=["external"]).page("/", *map(served, urls))
    for url in urls:
        log.skip(url, "scope").checked(url, "dead", error="dns", detail="the name was not found")
    log.end(checked=("external",))

    assert "online" in run("compare", log, "--fail-on", "broken_external_link", code=2).err
    assert set(log.checked("https://fine.org/", "ok", status=200).found("broken_external_link")) == set(urls)


def test_a_fragment_that_scripts_might_still_add_keeps_the_gate_from_passing(run, new_log):
    def log_with(*anchors):
        audit = Audit(anchors=anchors, anchor_links=(Reference(f"{ORIGIN}/#care"),))
        return new_log(check=["anchors"], mode="static").page("/", live=None, audit=audit).end(checked=("anchors",))

    assert "--mode render" in run("compare", log_with(), "--fail-on", "broken_anchor", code=2).err
    run("compare", log_with("care"), "--fail-on", "broken_anchor")


def test_the_same_missing_fragment_on_many_pages_is_one_cause(run, new_log):
    log = new_log(check=["anchors"])
    for path in ("/", "/a", "/b"):
        links = (Reference(f"{ORIGIN}{path}#menu"), Reference(f"{ORIGIN}{path}#search"))
        log.page(path, "/a", "/b", audit=Audit(anchor_links=links))

    assert "6 findings with 2 causes" in run("compare", log.end(checked=("anchors",))).out
