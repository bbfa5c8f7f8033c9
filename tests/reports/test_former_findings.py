"""A finding of the baseline is called fixed only if the new crawl would have seen it again."""

import pytest
from reports.logs import facts, scripted, shell

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.former_findings import former_findings
from render_crawler._model.audit import Audit, Reference


@pytest.fixture
def old(new_log):
    return new_log(name="old.jsonl")


def fates(log, old):
    analysis = Analysis(log.write(), old.write())
    fixed, not_rechecked = former_findings(analysis, analysis.baseline)
    groups = {"fixed": fixed, "not rechecked": not_rechecked}
    return {(each.kind, log.short(each.url)): fate for fate, group in groups.items() for each in group}


def test_a_broken_link_is_fixed_by_a_page_a_redirect_or_its_removal_on_any_origin(old, new_log):
    old.page("/", "/back", "/moved", "/typo", "/still").error("/back").error("/moved").error("/typo").error("/still")
    log = new_log(origin="https://staging.test").page("/", "/back", "/moved", "/still")
    log.page("/back").redirect("/moved", "/back").error("/still")

    assert fates(log, old) == {("broken_link", path): "fixed" for path in ("/back", "/moved", "/typo")}


@pytest.mark.parametrize(
    "build",
    [
        lambda log: log.page("/", "/a").page("/a", "/dead").queue("/dead"),
        lambda log: log.page("/", "/a").page("/a", "/dead").error("/dead", 429),
        lambda log: log.page("/", "/a").page("/a", "/dead").skip("/dead", "excluded"),
        lambda log: log.page("/", "/a").page("/a", "/dead").redirect("/dead", "/other").error("/other"),
        lambda log: log.page("/", "/a").queue("/a"),
        lambda log: log.page("/", "/a").error("/a"),
        lambda log: log.page("/", "/a").page("/a", settled=False),
        lambda log: log.page("/", "/a").page("/a", live=None),
        lambda log: log.page("/", "/a").page("/a", js_errors=["oops"]),
        lambda log: log.page("/", "/a").page("/a", "/dead").redirect("/dead", "/other").queue("/other"),
    ],
    ids="queued refused excluded moved source-queued source-lost unsettled no-scripts crashed target-queued".split(),
)
def test_a_broken_link_that_was_not_looked_at_is_not_fixed(old, new_log, build):
    old.page("/", "/a").page("/a", scripted("/dead")).error("/dead")

    assert fates(build(new_log()), old) == {("broken_link", "/dead"): "not rechecked"}


def test_a_link_that_only_a_click_showed_is_not_fixed_by_a_crawl_without_clicks(new_log):
    old = new_log(name="old.jsonl", click=True).page("/", scripted("/dead", via="click")).error("/dead")

    assert fates(new_log().page("/"), old) == {("broken_link", "/dead"): "not rechecked"}


def test_a_page_is_fixed_by_a_served_link_and_not_by_losing_its_last_one(old, new_log):
    old.page("/", scripted("/a"), scripted("/b"), scripted("/c")).pages("/a", "/b", "/c")
    log = new_log().page("/", "/a").pages("/a", "/b")

    assert fates(log, old) == {
        ("js_only_page", "/a"): "fixed",
        ("js_only_page", "/b"): "not rechecked",
        ("js_only_page", "/c"): "not rechecked",
    }


def test_a_crawl_without_scripts_fixes_nothing_about_them(old, new_log):
    old.page("/", js_errors=["oops"])

    assert fates(new_log(mode="static").page("/", live=None), old) == {("js_error", "/"): "not rechecked"}
    assert fates(new_log().page("/"), old) == {("js_error", "/"): "fixed"}


def test_text_that_scripts_no_longer_write_because_they_fail_is_not_fixed(old, new_log):
    old.page("/", **shell("/"))

    assert fates(new_log().page("/", js_errors=["oops"]), old) == {("js_only_content", "/"): "not rechecked"}
    assert fates(new_log().page("/"), old) == {("js_only_content", "/"): "fixed"}


def test_a_copy_whose_original_is_still_queued_is_not_fixed(old, new_log):
    old.page("/", "/a", "/b").page("/a", served=facts("same"), view_hash="same")
    old.page("/b", served=facts("same"), view_hash="same")
    log = new_log().page("/", "/a", "/b").queue("/a").page("/b", served=facts("same"), view_hash="same")

    assert fates(log, old) == {("duplicate", "/b"): "not rechecked"}


def test_a_canonical_link_is_fixed_only_if_its_target_was_asked_for(old, new_log):
    def pointing_elsewhere(log):
        return log.page("/", served=facts(canonical=log.url("/target")))

    pointing_elsewhere(old).checked("/target", "http_error", status=404)
    asked = pointing_elsewhere(new_log()).checked("/target", "ok", status=200, served=facts())

    assert fates(asked, old) == {("canonical_invalid", "/"): "fixed"}
    assert fates(pointing_elsewhere(new_log()), old) == {("canonical_invalid", "/"): "not rechecked"}


def test_a_missing_anchor_is_fixed_only_if_its_page_was_read(new_log):
    def linking(name):
        log = new_log(name=name, check=["anchors"])
        return log.page("/", "/faq", audit=Audit(anchor_links=(Reference(log.url("/faq#returns")),)))

    old = linking("old.jsonl").page("/faq")
    mended = linking("log.jsonl").page("/faq", audit=Audit(anchors=("returns",)))

    assert fates(mended, old) == {("broken_anchor", "/faq#returns"): "fixed"}
    assert fates(linking("log.jsonl").queue("/faq"), old) == {("broken_anchor", "/faq#returns"): "not rechecked"}
