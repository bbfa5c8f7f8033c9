import os

import pytest


@pytest.fixture(scope="module")
def environment():
    """The SDK passes on only a few variables by itself, and the browser may be named in another."""
    return {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
