import gc
import os
import subprocess
import sys
from contextlib import closing

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright
from support.results import Result
from support.site import Site
from support.warm_command import WarmCommand

from render_crawler import crawl_sync
from render_crawler._browser.process.launch import launch
from render_crawler._model.settings import BrowserSettings

COMMAND = [sys.executable, "-m", "render_crawler"]
SLOWEST_FILES = (
    "test_on_ray.py",
    "test_generated_sites.py",
    "test_remote_browser.py",
    "test_transports.py",
    "test_previous.py",
    "test_discovery.py",
    "test_crawling.py",
    "test_bad_pages.py",
    "test_docs.py",
    "test_login.py",
)


def pytest_collection_modifyitems(items):
    """The slowest files go first, so that no worker is still busy with one when the others have finished."""
    items.sort(key=lambda item: item.path.name not in SLOWEST_FILES)


def pytest_collection_finish():
    """What has been imported and collected stays to the end, so the garbage collector need not go through it."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def warm_command():
    """It is set up before any test changes the environment, and starts its process on first use."""
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    with closing(WarmCommand(environment)) as command:
        yield command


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


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    """For tests that drive a page themselves."""
    async with async_playwright() as playwright:
        launched = await launch(playwright, BrowserSettings(), [])
        yield launched.browser
        await launched.browser.close()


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
def cli(warm_command):
    """Runs the command, and checks its exit code and that no traceback shows.

    With `settings` for `subprocess.run`, or a changed environment, Python is started anew.
    """

    def run(*arguments, code=0, **settings):
        words = list(map(str, arguments))
        if not settings and warm_command.can_run_in(os.environ):
            done = warm_command.run(words, timeout=240)
        else:
            if "input" not in settings:
                settings["stdin"] = subprocess.DEVNULL
            done = subprocess.run([*COMMAND, *words], capture_output=True, encoding="utf-8", timeout=240, **settings)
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
