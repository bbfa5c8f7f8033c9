"""One cause is one item, which says what to edit."""

import pytest
from msgspec.structs import replace
from reports.logs import ORIGIN, facts, scripted, served, shell

from render_crawler import compare
from render_crawler._model.audit import Audit, TagChange

PATHS = [f"/p/{number}" for number in range(45)]


@pytest.fixture
def app(new_log):
    log = new_log().page("/", *map(scripted, PATHS), **shell("/", title="Home", h1="Home"))
    for path in PATHS:
        log.page(path, **shell(path, title=path, h1=path))
    return log


def test_a_shell_is_the_one_cause_of_all_that_scripts_change(run, app):
    text, markdown = (run("compare", app, *flags).out for flags in ((), ["--markdown"]))

    assert len({finding.cause for finding in app.compare().findings}) == 1
    for out in (text, markdown):
        assert "183 findings with 1 cause" in out
        assert "js_only_content (46), title_changed (46), h1_changed (46)" in out
        assert '"All about /"' in out
    assert markdown.count("| high |") == 1 and "| medium |" not in markdown


def test_a_script_error_is_one_item_wherever_a_template_puts_it(run, new_log):
    log = new_log().page("/", *PATHS)
    for number, path in enumerate(PATHS):
        source = f"{ORIGIN}{path}:{number}:1" if number < 37 else f"{ORIGIN}/app.js:7:1"
        log.page(path, js_errors=["Boom"], audit=Audit(error_sources={"Boom": source}))

    out = run("compare", log).out

    assert "45 findings with 2 causes" in out
    assert out.index("37 pages: Boom; such as /p/0: Boom (at /p/0:0:1)") < out.index("8 pages: Boom (at /app.js:7:1)")


def test_a_cause_on_a_few_pages_names_them_all(run, new_log):
    log = new_log().page("/", "/a", "/b")
    for path in ("/a", "/b"):
        source = f"{ORIGIN}{path}:3:1"
        log.page(path, js_errors=["Boom"], audit=Audit(error_sources={"Boom": source}))

    assert "2 pages: Boom; such as /a: Boom (at /a:3:1); also /b" in run("compare", log).out


def test_hidden_pages_share_the_link_that_hides_them(new_log):
    log = (
        new_log()
        .page("/", scripted("/a"), scripted("/b"))
        .page("/a", "/a1")
        .page("/a1", scripted("/a2"))
        .pages("/a2", "/b")
    )

    causes = {path: finding.cause[-2:] for path, finding in log.findings("js_only_page").items()}

    assert causes == {"/a": "/a", "/a1": "/a", "/a2": "/a", "/b": "/b"}


@pytest.mark.parametrize("flags", [[], ["--markdown"], ["--kind", "broken_link"]])
def test_a_broken_link_is_named_as_it_is_written(run, new_log, flags):
    log = new_log().page("/", "/about/").page("/about/", replace(served("/old", "Our story"), href="../old"))
    log.redirect("/old", "/nowhere").error("/nowhere")

    assert (
        'linked from /about/ as href="../old" (Our story) through the redirect /old' in run("compare", log, *flags).out
    )


def test_a_site_with_every_fault_fits_one_screen_with_the_worst_first(run, app):
    app.page("/", *map(scripted, PATHS), "/1", "/dead", "/many", scripted("/js"), "/#/a", **shell("/"))
    app.redirect("/1", "/2").redirect("/2", "/").error("/dead").page("/js", "/404").page("/#/a").page(
        "/404", status=404
    )
    audit = Audit(
        preview_changes=(TagChange("og:title", "a", "b"),),
        failed_requests={f"{ORIGIN}/api": "status 500"},
        blocked_for_google={f"{ORIGIN}/api": "Disallow: /api"},
    )
    faults = {
        "robots": "noindex",
        "canonical": "file:///",
        "hreflang": (("uk-UK", ORIGIN),),
        "structured_data_error": "x",
    }
    app.page("/many", live=facts(title="T" * 900, description="D", **faults), audit=audit, js_errors=["Boom " * 50])

    lines = run("compare", app).lines

    severities = [line.split()[0] for line in lines if line.startswith(("  high", "  medium", "  low"))]
    assert severities and severities == sorted(severities, key=["high", "medium", "low"].index)
    assert any(line.startswith("  Also ") for line in lines)
    assert len(lines) <= 40
    assert len(run("compare", app, "--markdown").lines) <= 60
    assert max(map(len, lines)) <= 120


def test_an_error_of_the_server_is_not_called_missing(new_log):
    log = new_log().page("/", "/gone", "/down").error("/gone").error("/down", 500)

    causes = {finding.cause for finding in compare(log.write()).findings if finding.kind == "broken_link"}

    assert causes == {"/gone is missing", "/down does not load"}
