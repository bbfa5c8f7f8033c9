from contextlib import closing

import pytest
from browser.shared_driver import SharedDriver
from browser.transports import transport  # noqa: F401


@pytest.fixture(scope="module")
def shared_driver():
    with closing(SharedDriver()) as driver:
        yield driver


@pytest.fixture
def crawl(site, log, result, shared_driver):
    """Like the `crawl` of other tests, but it does not start a driver each time."""

    def run(url=None, **options):
        shared_driver.crawl(url or site.url(), output=log, **options)
        return result()

    return run
