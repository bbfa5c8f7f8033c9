"""-vv, and the logger behind it."""

import logging
import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from support.site import html, one_after_another, plain

CLEAR_LINE = "\r\x1b[K"


@pytest.fixture
def debug_line(site):
    """The site's robots.txt fails once. Returns how the debug line about that begins."""
    site["/"] = html()
    site["/robots.txt"] = one_after_another(plain(status=503), plain(status=404))
    return f"{site.url('/robots.txt')}: asking again in "


def stderr_after(statements):
    program = f"import logging, render_crawler._cli.debug_output as output; output.show_debug_lines(); {statements}"
    return subprocess.run([sys.executable, "-c", program], capture_output=True, encoding="utf-8", check=True).stderr


@pytest.mark.parametrize("flags", ["-vv", "-v -v", "--verbose --verbose"])
def test_the_second_v_adds_debug_lines_to_stderr(site, cli, log, result, debug_line, flags):
    done = cli(site.url(), "-o", log, "--mode", "static", *flags.split())

    lines = done.stderr.splitlines()
    assert any(line.startswith(debug_line) for line in lines)
    assert f"200 ok         {site.url()}" in lines
    assert done.stdout == ""
    assert result().of("start")[0].options["verbose"] is True


def test_one_v_shows_none_even_with_verbose_in_the_config(site, cli, debug_line):
    Path("playwright.config.toml").write_text("[crawl]\nverbose = true")

    said = cli(site.url(), "--mode", "static", "-v").stderr

    assert f"200 ok         {site.url()}" in said
    assert debug_line not in said


@pytest.mark.parametrize(("flags", "config"), [("-vv -q", ""), ("-vv", "[crawl]\nquiet = true")])
def test_quiet_wins(site, cli, debug_line, flags, config):
    Path("playwright.config.toml").write_text(config)

    assert cli(site.url(), "--mode", "static", *flags.split()).stderr == ""


def test_a_message_cannot_add_a_line_or_move_the_cursor():
    said = stderr_after(r"logging.getLogger('render_crawler.page').debug('%s', 'a\nError: b\r\x1b[2J')")

    assert said == "a\ufffdError: b\ufffd\ufffd[2J\n"


def test_other_libraries_stay_silent():
    assert stderr_after("logging.getLogger('asyncio').debug('a'); logging.getLogger('aiohttp').info('b')") == ""


def test_on_a_terminal_the_progress_line_is_cleared_first(site, start, debug_line):
    our_end, terminal = pty.openpty()
    crawling = start(site.url(), "--mode", "static", "-vv", stderr=terminal, env={**os.environ, "TERM": "xterm"})
    os.close(terminal)

    screen = b""
    # Reading fails once the crawl has closed the terminal.
    with open(our_end, "rb", buffering=0) as reader, suppress(OSError):
        while received := reader.read(4096):
            screen += received

    assert crawling.wait(60) == 0
    assert CLEAR_LINE + debug_line in screen.decode()


def test_the_library_logs_but_prints_nothing(crawl, debug_line, caplog, capfd):
    caplog.set_level(logging.DEBUG, logger="render_crawler")

    crawl(mode="static", verbose=True)

    assert any(message.startswith(debug_line) for message in caplog.messages)
    assert capfd.readouterr() == ("", "")
