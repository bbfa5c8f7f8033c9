"""Connects to a browser that runs elsewhere, for --browser-url."""

from collections.abc import Awaitable, Callable

from playwright.async_api import Browser, Error, Playwright

from render_crawler._model.errors import CrawlError
from render_crawler._model.redaction import without_secrets

_CONNECT_MILLISECONDS = 10_000


async def connect(playwright: Playwright, address: str) -> Browser:
    connectors: list[Callable[..., Awaitable[Browser]]] = [playwright.chromium.connect_over_cdp]
    # A `ws://` address can be either a DevTools endpoint or a Playwright server.
    if address.startswith("ws") and "/devtools/" not in address:
        connectors.append(playwright.chromium.connect)
    causes = []
    for connector in connectors:
        try:
            return await connector(address, timeout=_CONNECT_MILLISECONDS)
        except Error as error:
            causes.append(error.message)
    raise CrawlError(_explain(without_secrets(address), "\n".join(causes)))


def _explain(address: str, causes: str) -> str:
    """Playwright's own messages are not shown, since they repeat the address with its token."""
    if "Executable doesn't exist" in causes:
        return f"The Playwright server at {address} has no browser. Run 'playwright install chromium' there."
    if "version mismatch" in causes:
        return f"Cannot reach a browser at {address}. Its Playwright must be the same version as ours."
    return f"Cannot reach a browser at {address}. Check --browser-url and that it runs."
