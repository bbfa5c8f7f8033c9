"""A driver or a browser that dies while it starts."""

import shlex

import pytest
from playwright._impl._driver import compute_driver_executable
from support.site import scripted

from render_crawler import CrawlError


@pytest.fixture
def driver_that_dies(tmp_path, monkeypatch):
    """Puts a script in the place of the driver's Node.js, which ends at once the first `times` that it is run."""

    def install(times):
        node, _ = compute_driver_executable()
        starts, script = shlex.quote(str(tmp_path / "starts")), tmp_path / "node"
        script.write_text(
            f'#!/bin/sh\necho >> {starts}\n[ "$(wc -l < {starts})" -gt {times} ] && exec {shlex.quote(node)} "$@"\n'
        )
        script.chmod(0o755)
        monkeypatch.setenv("PLAYWRIGHT_NODEJS_PATH", str(script))

    return install


def test_a_driver_that_dies_once_is_started_again(site, crawl, driver_that_dies, caplog):
    site["/"] = scripted("/a")
    driver_that_dies(times=1)

    assert list(crawl(max_depth=0).links()) == ["/a"]
    assert caplog.messages == []


def test_a_driver_that_keeps_dying_is_named_and_leaves_no_log(crawl, log, driver_that_dies):
    driver_that_dies(times=9)

    with pytest.raises(CrawlError, match="Playwright's driver does not start"):
        crawl()

    assert not log.exists()


def test_a_temporary_folder_that_cannot_be_used_is_named(crawl, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path / "missing"))

    with pytest.raises(CrawlError, match="Set TMPDIR"):
        crawl()


def test_login_names_a_driver_that_dies(site, cli, driver_that_dies, monkeypatch):
    driver_that_dies(times=9)
    monkeypatch.setenv("DISPLAY", "unused")

    assert "Playwright's driver does not start" in cli("login", site.url(), "-o", "state.json", code=1).stderr
