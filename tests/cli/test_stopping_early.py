"""What a crawl says when it ends before its work is done."""

import pytest
from support.site import html, never, plain


@pytest.mark.parametrize("limit", [("--max-time", "1s"), ("--max-pages", "1")])
def test_a_command_with_fresh_is_never_said_to_continue(site, cli, limit):
    site |= {"/": html("/slow"), "/slow": never}
    crawl = (site.url(), "-o", "log.jsonl", "--mode", "static", *limit)

    assert "--fresh" not in cli(*crawl).stderr
    assert "without --fresh" in cli(*crawl, "--fresh").stderr
    assert "without --fresh" in cli("status", "log.jsonl").stdout


def test_nor_does_an_error_say_so(site, cli):
    busy = plain(status=429, headers={"Retry-After": "9999"})
    site |= {"/a": busy, "/b": busy, "/c": busy}
    site["/"] = lambda visit: busy if site.asked("/a") else html("/a", "/b", "/c")

    said = cli(site.url(), "-o", "log.jsonl", "--mode", "static", "--fresh", code=1).stderr

    assert said.endswith("To continue, run the same command without --fresh.\n")
    assert "same command without --fresh" in cli("status", "log.jsonl").stdout


def test_a_crawl_that_always_starts_over_is_never_said_to_continue(site, cli, tmp_path):
    site |= {"/": html("/a"), "/a": html()}
    (tmp_path / "dist").mkdir()
    (tmp_path / "dist" / "index.html").write_text(site["/"].body)
    limit = ("--mode", "static", "--max-pages", "1")

    for said in (
        cli(site.url(), "-o", "-", *limit).stderr,
        cli("./dist", *limit).stderr,
        cli("status", "dist.jsonl").stdout,
    ):
        assert "Another run starts over." in said and "continue" not in said


def test_running_out_of_time_before_the_first_page_is_told(site, cli):
    site["/"] = never

    assert "--max-time before any page" in cli(site.url(), "--mode", "static", "--max-time", "200ms").stderr
