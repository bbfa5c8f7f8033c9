"""The crawl as a person at a terminal, or a script, meets it."""

import json
import os
import pty
import resource
import select
import signal

import psutil
import pytest
from support.results import wait_until
from support.site import html, redirect, scripted

PAGES = [f"/p{n}" for n in range(12)]


def test_the_summary_leads_with_the_point_and_names_the_next_step(site, cli):
    site |= {"/": scripted("/a", "/b", "/no", "/ping", "//outside.test"), "/a": html(), "/b": html()}
    site |= {"/ping": redirect("/pong"), "/pong": redirect("/ping")}
    site.robots("Disallow: /no")

    done = cli(site.origin.removeprefix("http://"))

    name = site.origin.removeprefix("http://").replace(":", "_") + ".jsonl"
    lines = [line for line in done.stderr.splitlines() if "sandbox" not in line and " done, " not in line]
    assert lines[0] == "3 pages; 2 can be reached only with JavaScript. 1 cannot be read without JavaScript."
    assert "1 forbidden by robots.txt" in done.stderr and "2 URLs in redirect loops" in done.stderr
    assert lines[-1] == f"Log: {name}. Next: render-crawl compare {name}" and done.stdout == ""


@pytest.mark.parametrize(
    ("page", "hint"),
    [
        (html(body="<button>Go</button>", script=";"), "--click"),
        (html(script="throw Error('\\x1b[2Jboom')"), "\ufffd[2Jboom"),
    ],
)
def test_a_crawl_of_one_page_says_the_likely_reason(site, cli, page, hint):
    site["/"] = page

    assert hint in cli(site.url()).stderr


def test_pages_that_bounce_to_a_sign_in_page_are_pointed_out(site, cli):
    site |= {"/": html(*PAGES), "/login": html()} | {path: redirect(f"/login?next={path}") for path in PAGES}

    assert "session may have expired" in cli(site.url(), "--mode", "static", "-H", "Cookie: a=1").stderr


def test_records_stream_to_stdout_and_start_urls_come_from_stdin(site, cli, tmp_path):
    site |= {"/a": html(), "/b": html()}

    done = cli("-i", "-", "-o", "-", "-q", "--mode", "static", input=f"{site.url('/a')}\n{site.url('/b')}\n")

    types = [json.loads(line)["type"] for line in done.stdout.splitlines()]
    assert types == ["start", "queued", "queued", "robots_txt", "page", "page", "end"]
    assert (done.stderr, list(tmp_path.iterdir())) == ("", [])


def test_flags_beat_the_config_file(site, cli, log, result, tmp_path):
    site["/"], site.otherwise = html(*PAGES), html()
    (tmp_path / "playwright.config.toml").write_text("[crawl]\nmax_pages = 2\nmode = 'static'")

    cli(site.url(), "-o", log)
    assert len(result().ok) == 2
    cli("crawl", site.url(), "-o", log, "--max-pages", 4)
    assert len(result().ok) == 4


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "Usage"),
        (["ftp://shop.test"], "only http"),
        (["./missing"], "does not exist"),
        (["stauts", "log.jsonl"], "Did you mean status"),
        (["localhost", "--max-pages", "0"], "--max-pages must be"),
        (["localhost", "--exclude", "("], "regular expression"),
        (["localhost", "--delay", "soon"], "500ms"),
        (["localhost", "--storage-state", "none.json"], "Cannot read none.json"),
    ],
)
def test_a_mistake_is_exit_2_with_its_cause_and_leaves_no_file(cli, tmp_path, arguments, words):
    assert words in cli(*arguments, code=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_no_browser_is_exit_1_and_harms_no_log(site, cli, log):
    site["/"] = html()
    cli(site.url(), "-o", log, "--mode", "static")
    before = log.read_bytes()

    done = cli(site.url(), "-o", log, "--fresh", code=1, env={**os.environ, "RENDER_CRAWL_BROWSER": "/no/chromium"})

    assert "RENDER_CRAWL_BROWSER" in done.stderr and log.read_bytes() == before


def test_a_site_that_is_not_there_is_exit_1(site, cli):
    site.close()

    assert "connection refused" in cli(site.url(), "--mode", "static", "--retries", 0, code=1).stderr


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_a_stopped_crawl_leaves_no_browser_and_continues(site, start, crawl, log, result, sent, code):
    site["/"], site.otherwise = html(*PAGES), scripted("/", pause=0.3)
    crawling = start(site.url(), "-o", log, "--concurrency", 2)
    wait_until(lambda: len(result().ok) > 2)
    children = psutil.Process(crawling.pid).children(recursive=True)

    crawling.send_signal(sent)

    assert crawling.wait(30) == code
    wait_until(lambda: not any(map(_is_alive, children)))
    assert sent == signal.SIGKILL or "same command" in crawling.stderr.read()
    site.otherwise = html()
    assert sorted(crawl().order) == sorted(["/", *PAGES])


def _is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_second_writer_is_refused_while_readers_are_not(site, start, cli, log):
    site |= {"/": html("/slow"), "/slow": html(pause=60)}
    start(site.url(), "-o", log, "--mode", "static")
    wait_until(lambda: site.asked("/slow"))

    assert "in use" in cli(site.url(), "-o", log, "--mode", "static", code=1).stderr
    assert "in use" in cli("reset", log, "--yes", code=1).stderr
    assert json.loads(cli("status", log, "--json").stdout)["queued"] == 1


def test_a_full_disk_is_an_error_that_loses_nothing(site, cli, crawl, log):
    site["/"], site.otherwise = html(*PAGES), html()
    settings = {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000)),
        "env": {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
    }

    assert f"Cannot write to {log}" in cli(site.url(), "-o", log, "--mode", "static", code=1, **settings).stderr
    assert sorted(crawl(mode="static").order) == sorted(["/", *PAGES])


def test_a_terminal_is_asked_and_shown_live_progress(site, start, log, result):
    site["/"], site.otherwise = html(*PAGES), html(pause=0.5)
    ours, theirs = pty.openpty()
    crawling = start(
        "-o", log, "--mode", "static", stdin=theirs, stdout=theirs, stderr=theirs, env={**os.environ, "TERM": "xterm"}
    )
    screen = bytearray()

    def shows(text):
        if select.select([ours], [], [], 0)[0]:
            screen.extend(os.read(ours, 4096))
        return text in screen

    for question, answer in ((b"URL", site.url()), (b"limit", "many"), (b"whole number", "3"), (b"Order", "dfs")):
        wait_until(lambda question=question: shows(question))
        os.write(ours, f"{answer}\n".encode())

    assert crawling.wait(60) == 0
    wait_until(lambda: shows(b"\r\x1b[K1/3 done, 12 queued, 0 failed"))
    assert (len(result().ok), result().of("start")[0].options["order"]) == (3, "dfs")
