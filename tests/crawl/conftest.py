from functools import partial

import pytest


@pytest.fixture
def crawl(crawl):
    """The engine is the same for every loader, so these tests leave the browser out."""
    return partial(crawl, mode="static")
