from contextlib import closing

import pytest
from browser.shared_browsers import SharedBrowsers
from browser.transports import transport  # noqa: F401


@pytest.fixture(scope="module")
def shared_browsers():
    with closing(SharedBrowsers()) as browsers:
        yield browsers


@pytest.fixture
def crawl(site, log, result, shared_browsers):
    """Like the `crawl` of other tests, but it does not start a driver and a browser each time."""

    def run(url=None, **options):
        shared_browsers.crawl(url or site.url(), output=log, **options)
        return result()

    return run
