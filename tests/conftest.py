import os
import subprocess
import sys

import pytest
from support.results import Result
from support.site import Site

from render_crawler import crawl_sync

COMMAND = [sys.executable, "-m", "render_crawler"]
SLOWEST_FILES = ("test_on_ray.py", "test_docs.py", "test_crawling.py", "test_discovery.py", "test_remote_browser.py")


def pytest_collection_modifyitems(items):
    """The slowest files go first, so that no worker is still busy with one when the others have finished."""
    items.sort(key=lambda item: item.path.name not in SLOWEST_FILES)


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def new_site():
    sites = []

    def make(**settings):
        sites.append(Site(**settings))
        return sites[-1]

    yield make
    for site in sites:
        site.close()


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log.jsonl"


@pytest.fixture
def result(log, site):
    """Reads the log as it stands."""
    return lambda: Result(log, site.origin)


@pytest.fixture
def crawl(site, log, result):
    """Crawls into `log` in this process, from the site's root unless told otherwise."""

    def run(url=None, **options):
        for _ in crawl_sync(url or site.url(), output=log, **options):
            pass
        return result()

    return run


@pytest.fixture
def cli():
    """Runs the command, and checks its exit code and that no traceback shows."""

    def run(*arguments, code=0, **settings):
        if "input" not in settings:
            settings["stdin"] = subprocess.DEVNULL
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", timeout=240, **settings
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == code, done.stderr
        return done

    return run


@pytest.fixture
def start():
    """Starts the command in the background. It is killed when the test ends."""
    processes = []

    def run(*arguments, **settings):
        settings = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True, **settings}
        processes.append(subprocess.Popen([*COMMAND, *map(str, arguments)], **settings))
        return processes[-1]

    yield run
    for process in processes:
        process.kill()
        process.wait()
