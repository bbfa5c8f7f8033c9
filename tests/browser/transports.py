"""Runs tests on each of the two kinds of tab: our own targets, and Playwright's pages."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest
from browser.without_relay import sitecustomize
from playwright.async_api import CDPSession

from render_crawler._browser.process import chromium

TRANSPORTS = ("targets", "pages")


@contextmanager
def using(transport):
    """Holds for crawls in this process and in the processes that it starts."""
    with pytest.MonkeyPatch.context() as patch:
        if transport == "pages":
            patch.setattr(chromium, "HAS_OWN_PIPE", False)
            patch.setattr(CDPSession, "send", sitecustomize.send_without_relay)
            patch.setenv("PYTHONPATH", str(Path(sitecustomize.__file__).parent), prepend=os.pathsep)
        yield


@pytest.fixture(params=TRANSPORTS)
def transport(request):
    with using(request.param):
        yield request.param


on_both_transports = pytest.mark.usefixtures("transport")
