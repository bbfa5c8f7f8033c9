"""Which pages `export --baseline` lists as removed."""

import pytest


@pytest.fixture
def removed(run):
    """The paths, and what was said on stderr."""

    def export(new, old):
        done = run("export", new, "--baseline", old)
        rows = [line.split("\t") for line in done.lines]
        return {old.short(url) for change, url, _title in rows if change == "removed"}, done.err

    return export


@pytest.fixture
def old(new_log):
    log = new_log(name="old.jsonl").page("/", "/section", "/unlinked").page("/section", "/", "/hop")
    return log.redirect("/hop", "/behind").page("/behind", "/deeper").pages("/deeper", "/unlinked")


@pytest.mark.parametrize("status", [401, 403, 408, 429, 500, 503])
def test_a_page_that_cannot_be_read_is_not_removed_and_nor_are_those_behind_it(removed, new_log, old, status):
    paths, said = removed(new_log().page("/", "/section").error("/section", status), old)

    assert paths == {"/unlinked"}
    assert all(old.url(path) in said for path in ("/section", "/behind", "/deeper"))


@pytest.mark.parametrize("status", [404, 410])
def test_a_page_that_is_gone_takes_those_behind_it_along(removed, new_log, old, status):
    new = new_log().page("/", "/section").error("/section", status)

    assert removed(new, old) == ({"/section", "/behind", "/deeper", "/unlinked"}, "")


def test_a_refusal_removes_a_page_if_it_means_missing_or_is_what_the_crawl_asks_about(removed, new_log, old):
    for new in (new_log().probe(status=403), new_log(as_="gptbot")):
        assert "/section" in removed(new.page("/", "/section").error("/section", 403), old)[0]


def test_links_may_be_missing_behind_a_redirect_and_on_a_page_that_did_not_finish_loading(removed, new_log, old):
    moved = new_log().page("/", "/section").redirect("/section", "/new").error("/new", 503)
    unsettled = new_log().page("/", "/section").page("/section", settled=False)

    assert removed(moved, old)[0] == {"/section", "/unlinked"}
    assert removed(unsettled, old)[0] == {"/unlinked"}


def test_what_an_unlinked_page_answers_decides(removed, new_log, old):
    new = new_log().page("/", "/section").failure("/section", "connection")
    new.checked("/behind", "dead", status=404, no_longer_linked=True)
    new.checked("/deeper", "ok", status=200, no_longer_linked=True)
    healthy = new_log().page("/").checked("/unlinked", "dead", status=500, no_longer_linked=True)

    assert removed(new, old)[0] == {"/behind"}
    assert "/unlinked" not in removed(healthy, old)[0]


def test_a_page_that_the_baseline_could_not_read_is_removed_once_it_is_gone(removed, new_log):
    old = new_log(name="old.jsonl").page("/").failure("/dropped", "connection").error("/never", 404)
    old.error("/moved", 503).error("/back", 503).error("/still", 503)
    for path in ("/behind", "/there"):
        old.checked(path, "ok", status=200, no_longer_linked=True)
    new = new_log().pages("/", "/back").error("/dropped").error("/never").redirect("/moved", "/").error("/still", 503)
    new.checked("/behind", "dead", status=410, no_longer_linked=True)
    new.checked("/there", "ok", status=200, no_longer_linked=True)

    assert removed(new, old)[0] == {"/dropped", "/moved", "/behind"}


def test_a_page_that_was_held_back_is_removed_once_all_links_are_known_and_none_leads_there(removed, new_log):
    def with_an_orphan(name):
        return new_log(name=name).page("/").checked("/orphan", "ok", status=200, no_longer_linked=True)

    bad_night = with_an_orphan("old.jsonl").error("/section", 503)

    assert removed(with_an_orphan("log.jsonl").page("/section"), bad_night)[0] == {"/orphan"}
    assert removed(with_an_orphan("log.jsonl"), with_an_orphan("old.jsonl"))[0] == set()
