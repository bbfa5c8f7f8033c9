"""What `export --baseline` takes for a change of a page's text."""

import json
from pathlib import Path

import pytest
from msgspec.structs import replace
from reports.logs import ORIGIN, facts, old_facts

from render_crawler._analysis.markdown_hashes import markdown_hashes
from render_crawler._model.audit import Audit
from render_crawler._model.records import FACT_NAMES, Start

STAGING = "https://staging.test"


@pytest.fixture
def changes(run):
    """Gives the changed fields by path, and the notices."""

    def between(old, new):
        done = run("export", new, "--baseline", old, "--format", "jsonl")
        return {new.short(row["url"]): row["fields"] for row in map(json.loads, done.lines)}, done.err

    return between


def page(log, path, main="Boots", footer="May", markdown=None, **fields):
    audit = Audit(markdown_hashes=markdown and markdown_hashes(markdown, log.url(path)))
    log.page(path, served=facts(main + footer, main_text_hash=main), audit=audit, **fields)
    return log


def of_first_release(log):
    log.records[0] = Start(version="0.1.0", seeds=log.records[0].seeds, options={"mode": "render"})
    return log


def test_markdown_decides_though_its_files_are_gone(changes, new_log):
    old, new = new_log(name="old.jsonl"), new_log()
    edits = {
        "/indent": ("if a:\n    b", "if a:\nb"),
        "/time": ("Opens at 09:00:00", "Opens at 10:00:00"),
        "/host": ("[Code](https://one.test/a)", "[Code](https://two.test/a)"),
    }
    for path, (before, after) in edits.items():
        page(old, path, markdown=before, files={"markdown": "gone/a.md"})
        page(new, path, markdown=after, files={"markdown": "gone/b.md"})
    page(old, "/", markdown="Same")
    page(new, "/", main="Outside the Markdown", footer="June", markdown="Same")

    assert changes(old, new) == ({path: ["text"] for path in edits}, "")


@pytest.mark.parametrize(
    ("on_staging", "in_production", "main", "has_changed"),
    [
        (f"[a]({STAGING}/a)", f"[a]({ORIGIN}/a)", "Boots", False),
        (f"[a]({STAGING}/a) [b]({ORIGIN}/b)", f"[a]({ORIGIN}/a) [b]({ORIGIN}/b)", "Boots", False),
        ("[a](/?u=https%3A%2F%2Fstaging.test%2Fa)", "[a](/?u=https%3A%2F%2Fshop.test%2Fa)", "Boots", False),
        (f"[a]({STAGING}/a)", f"[a]({ORIGIN}/b)", "Boots", True),
        ("curl https://v1.test/", "curl https://v2.test/", "curl https://v2.test/", True),
    ],
)
def test_the_origin_of_a_site_is_no_change(changes, new_log, on_staging, in_production, main, has_changed):
    old = page(new_log(name="old.jsonl", origin=STAGING), "/", markdown=on_staging)
    new = page(new_log(), "/", main=main, footer="June", markdown=in_production)

    assert changes(old, new) == ({"/": ["text"]} if has_changed else {}, "")


def test_between_folders_only_the_port_is_no_change(changes, new_log):
    logs = [new_log(name=f"{port}.jsonl", origin=f"http://127.0.0.1:{port}", from_folder=True) for port in (4000, 5000)]
    for log, host in zip(logs, ("one", "two"), strict=True):
        page(log, "/", markdown=f"[a]({log.url('/a')}) http://127.0.0.1:40001/")
        page(log, "/a", markdown=f"[Code](https://{host}.test/)")

    assert changes(*logs) == ({"/a": ["text"]}, "")


@pytest.mark.parametrize("markdown", [None, "Saved by one crawl"])
def test_without_markdown_the_main_text_decides(changes, new_log, markdown):
    old, new = new_log(name="old.jsonl"), new_log()
    page(page(old, "/"), "/price", main="49.00").page("/slides", served=facts("all", main_text_hash="first"))
    page(new, "/", footer="June", markdown=markdown).page("/slides", served=facts("all", main_text_hash="second"))
    page(new, "/price", main="49.90", footer="June")

    fields, notices = changes(old, new)

    assert fields == {"/price": ["text"]}
    assert notices.startswith("The Markdown of 1 page could not be compared") if markdown else notices == ""


@pytest.mark.parametrize(
    ("run_before", "reason"),
    [({"version": "0.0.9"}, "different releases"), ({"options": {"content": "#a"}}, "different --content")],
)
def test_content_that_was_read_differently_is_not_compared(changes, new_log, run_before, reason):
    old, new = new_log(name="old.jsonl"), new_log()
    old.records[0] = replace(old.records[0], **run_before)
    page(old, "/", main="Boots", footer=" May", markdown="* Boots")
    page(new, "/", main="Boots May", footer="", markdown="- Boots May")
    page(old, "/edited", main="49.00", markdown="49.00")
    page(new, "/edited", main="49.90", markdown="49.90")

    fields, notices = changes(old, new)

    assert fields == {"/edited": ["text"]}
    assert "1 page listed as changed may be the same" in notices
    assert reason in notices


def test_each_page_of_a_continued_log_is_judged_by_the_release_that_read_it(changes, new_log):
    old = of_first_release(new_log(name="old.jsonl"))
    old.page("/", served=old_facts("BootsMay")).page("/early", served=old_facts("BootsMay", robots="nofollow"))
    page(old.add(Start(seeds=[old.url("/")], facts=FACT_NAMES)), "/late", markdown="[a](/a)")
    new = page(page(page(new_log(), "/"), "/early", footer="June"), "/late", markdown="[a](/b)")

    fields, notices = changes(old, new)

    assert fields == {"/early": ["robots", "text"], "/late": ["text"]}
    assert "1 page listed as changed may be the same: different releases" in notices
    assert "robots rules of 1 page" in notices


def test_what_the_first_release_passed_over_is_no_change(changes, new_log):
    old = of_first_release(new_log(name="old.jsonl")).page("/", served=old_facts(robots="nofollow"))
    new = new_log().page("/", served=facts(canonical="file:///index.html", robots="nofollow, googlebot: nosnippet"))

    assert changes(old, new) == ({}, "")


def test_logs_of_the_first_release_are_compared_by_their_files(changes, new_log):
    logs = {"old": new_log(name="old.jsonl", origin=STAGING), "new": new_log()}
    for age, log in logs.items():
        Path(f"{age}-home.md").write_text(f"[Boots]({log.url('/a')})")
        Path(f"{age}-a.md").write_text(f"The {age} price")
        of_first_release(log).page("/", served=old_facts(f"{age} footer"), files={"markdown": f"{age}-home.md"})
        log.page("/a", served=old_facts(), files={"markdown": f"{age}-a.md"})

    assert changes(*logs.values()) == ({"/a": ["text"]}, "")

    Path("old-home.md").unlink()
    fields, notices = changes(*logs.values())

    assert fields == {"/": ["text"], "/a": ["text"]}
    assert "menus and footers too" in notices


def test_served_markdown_is_not_held_against_rendered_markdown(changes, new_log):
    old = page(new_log(name="old.jsonl", mode="static"), "/", markdown="Loading", live=None)

    fields, notices = changes(old, page(new_log(), "/", markdown="Boots"))

    assert fields == {}
    assert "Compared only as served: 1 page" in notices


def test_a_change_on_an_unfinished_page_is_called_doubtful(changes, new_log):
    fields, notices = changes(page(new_log(name="old.jsonl"), "/"), page(new_log(), "/", main="Loading", settled=False))

    assert fields == {"/": ["text"]}
    assert "had not finished loading" in notices
