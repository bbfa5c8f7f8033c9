"""Streams, paths and arguments that cannot be used."""

import errno
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.site import html

from render_crawler import CrawlError, crawl_sync, read_log
from render_crawler._cli import main
from render_crawler._cli.streams import guarded_streams, stdout_is_broken

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, and file names of any bytes")

NOT_UTF8 = os.fsdecode(b"caf\xe9")
LONG_NAME = "a" * 300


@pytest.fixture
def crawl_words(site):
    site["/"] = html(title="a\x9b2J\x7f\u202eb")
    return [site.url(), "--mode", "static", "-q"]


@pytest.fixture
def exit_code(monkeypatch):
    """Runs a command in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["render-crawl", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code

    return run


def test_streamed_records_escape_terminal_controls(cli, crawl_words):
    out = cli(*crawl_words, "-o", "-").stdout

    assert out.isascii() and "\x7f" not in out
    assert [record["title"] for record in map(json.loads, out.splitlines()) if "title" in record] == [
        "a\x9b2J\x7f\u202eb"
    ]


def test_a_closed_pipe_is_no_error_as_windows_reports_it(monkeypatch):
    class ClosedPipe(io.BytesIO):
        def write(self, content):
            raise OSError(errno.EINVAL, "Invalid argument")

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys, "stdout", io.TextIOWrapper(ClosedPipe(), "utf-8"))
        with guarded_streams():
            print("a result")
            assert stdout_is_broken()


def test_a_full_stdout_is_one_error(start, crawl_words):
    with open("/dev/full", "wb") as full:
        process = start(*crawl_words, "-o", "-", stdout=full)

    assert (
        process.communicate()[1] == "Error: Cannot write the output: No space left on device. Send it somewhere else.\n"
    )
    assert process.returncode == 1


def test_help_on_a_closed_stdout_is_an_error(cli):
    assert "Cannot write the output" in cli("--help", preexec_fn=lambda: os.close(1), code=1).stderr


def test_a_streaming_crawl_ends_when_its_reader_has_gone(start, site, crawl_words):
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    process = start(*crawl_words, "-o", "-", stdout=writing_end)
    os.close(writing_end)

    assert (process.communicate()[1], process.returncode, site.asked("/")) == ("", 0, [])


def test_a_crawl_goes_on_without_its_stderr(start, site, log, result):
    site |= {"/": html("/a"), "/a": html()}
    with open("/dev/full", "wb") as full:
        process = start(site.url(), "--mode", "static", "-v", "-o", log, stdout=subprocess.DEVNULL, stderr=full)

    assert (process.wait(), result().ok, result().reason) == (0, {"/", "/a"}, "finished")


@pytest.mark.parametrize("path", [LONG_NAME, "loop", "file/below"], ids=["long", "loop", "below a file"])
def test_a_path_that_cannot_be_used(exit_code, capsys, crawl_words, path):
    Path("loop").symlink_to("loop")
    Path("file").touch()

    for command in (["-i", path], [f"./{path}"], ["status", path], ["reset", path], ["report", path]):
        assert exit_code(*command) == 2
        assert capsys.readouterr().err.startswith("Error: ")
    with pytest.raises(CrawlError, match="Name another place with -o"):
        list(crawl_sync(crawl_words[0], mode="static", output=path))


def test_a_working_folder_that_is_gone(exit_code, capsys, monkeypatch, tmp_path):
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir("gone")
    (tmp_path / "gone").rmdir()

    assert exit_code("-i", "urls.txt") == 2
    assert "the current folder no longer exists" in capsys.readouterr().err


def test_a_log_whose_name_is_not_utf8(exit_code, crawl_words):
    log = f"{NOT_UTF8}.jsonl"
    assert len(list(crawl_sync(crawl_words[0], mode="static", output=log))) == 1

    assert next(read_log(log)).options["output"] == "caf?.jsonl"
    assert exit_code("compare", log, "--json", "--baseline", log, "--junit", NOT_UTF8) == 0
    assert exit_code("report", log) == 0


def test_a_folder_and_a_page_whose_names_are_not_utf8():
    folder = Path(NOT_UTF8)
    folder.mkdir()
    (folder / "index.html").write_text('<a href="caf%E9.html">Menu</a>')
    (folder / f"{NOT_UTF8}.html").write_text("<title>Menu</title>")

    assert [page.status for page in crawl_sync(f"./{folder}", mode="static")] == [200, 200]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"url": f"http://shop.test/{NOT_UTF8}"}, "is not UTF-8"),
        ({"header": f"X-Name: {NOT_UTF8}"}, "--header is not UTF-8"),
        ({"exclude": NOT_UTF8}, "--exclude is not UTF-8"),
        ({"output": "a\0b"}, "--output has a NUL"),
        ({"config": "a\0b"}, "cannot be the name of a file"),
        ({"output": "~no-such-user/log"}, "home folder"),
        ({"output": NOT_UTF8, "save": "html"}, "Name another log"),
    ],
)
def test_an_argument_that_is_no_text(site, options, words):
    with pytest.raises(CrawlError, match=words):
        list(crawl_sync(**{"url": site.url(), "mode": "static", **options}))
