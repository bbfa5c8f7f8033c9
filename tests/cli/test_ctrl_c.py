"""Ctrl-C ends a command even while it waits for something that never comes."""

import os
import pty
import select
import signal
import subprocess

import pytest
from support.results import wait_until
from support.site import html

# Listing these takes more than a pipe holds.
MANY_LINKS = [f"/{number}/{'a' * 200}" for number in range(2_000)]


@pytest.fixture(autouse=True)
def _as_in_a_terminal():
    """A script's background job ignores Ctrl-C, and so would the commands that it starts."""
    earlier_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier_handler)


def exit_code_after_ctrl_c(process):
    process.send_signal(signal.SIGINT)
    return process.wait(60)


def has_output(pipe):
    readable, _, _ = select.select([pipe], [], [], 0)
    return bool(readable)


def test_an_export_that_nobody_reads(site, crawl, start, log):
    site["/"] = html(*MANY_LINKS)
    crawl(mode="static", max_pages=1)
    exporting = start("export", log, "--what", "queued", stdout=subprocess.PIPE)
    wait_until(lambda: has_output(exporting.stdout))

    assert exit_code_after_ctrl_c(exporting) == 130
    assert exporting.stderr.read() == ""


def test_a_streamed_crawl_that_nobody_reads(site, start):
    site["/"] = html(*MANY_LINKS)
    crawling = start(site.url(), "--mode", "static", "-o", "-", stdout=subprocess.PIPE)
    wait_until(lambda: has_output(crawling.stdout))

    assert exit_code_after_ctrl_c(crawling) == 130


def test_a_question_that_nobody_answers(site, crawl, start, log, result):
    site["/"] = html()
    crawl(mode="static")
    keyboard, terminal = pty.openpty()
    asking = start("reset", log, stdin=terminal)
    wait_until(lambda: has_output(asking.stderr))

    assert exit_code_after_ctrl_c(asking) == 130
    assert result().ok == {"/"}
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.parametrize("command", ["doctor", "login", "crawl"])
def test_a_driver_that_never_answers(command, site, start, tmp_path):
    arguments = [] if command == "doctor" else [site.url(), "-o", "saved"]
    node = tmp_path / "node"
    node.write_text("#!/bin/sh\ncat > received\n")
    node.chmod(0o755)
    starting = start(command, *arguments, env={**os.environ, "PLAYWRIGHT_NODEJS_PATH": str(node), "DISPLAY": ":0"})
    wait_until((tmp_path / "received").exists)

    assert exit_code_after_ctrl_c(starting) == 130
    assert "Traceback" not in starting.stderr.read()
