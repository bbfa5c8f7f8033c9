"""Runs tests on each of the two ways of speaking to tabs. The second takes over where the browser lacks the first."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest
from browser.without_relay import sitecustomize
from playwright.async_api import CDPSession

TRANSPORTS = ("relay", "pages")


@contextmanager
def using(transport):
    """Holds for crawls in this process and in the processes that it starts."""
    with pytest.MonkeyPatch.context() as patch:
        if transport == "pages":
            patch.setattr(CDPSession, "send", sitecustomize.send_without_relay)
            patch.setenv("PYTHONPATH", str(Path(sitecustomize.__file__).parent), prepend=os.pathsep)
        yield


@pytest.fixture(params=TRANSPORTS)
def transport(request):
    with using(request.param):
        yield request.param


on_both_transports = pytest.mark.usefixtures("transport")
