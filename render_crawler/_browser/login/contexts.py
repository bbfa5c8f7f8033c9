"""What the two ways of signing in share: the browser context, opening the address, and reading the state."""

from typing import Any
from urllib.parse import unquote, urlsplit

from playwright.async_api import BrowserContext, Error, HttpCredentials, Page, ProxySettings

from render_crawler._browser.process.launch import without_call_name
from render_crawler._http.network import Proxies
from render_crawler._model.errors import CrawlError
from render_crawler._model.options import Options
from render_crawler._model.redaction import without_secrets
from render_crawler._urls.parts import origin_of, split_login

_OPEN_SECONDS = 60


def network_settings(url: str, options: Options) -> dict[str, Any]:
    """Keywords for `Browser.new_context`."""
    address, login = split_login(url)
    return {
        "ignore_https_errors": options.insecure,
        "proxy": _proxy_for(address, options),
        "http_credentials": _basic_authentication(address, login) if login else None,
    }


async def open_address(page: Page, url: str) -> None:
    address, _login = split_login(url)
    try:
        await page.goto(address, wait_until="commit", timeout=_OPEN_SECONDS * 1000)
    except Error as error:
        # Playwright's message ends in " at " and the URL.
        cause, _, _url = without_call_name(error).partition(" at ")
        raise CrawlError(f"Cannot open {address} ({cause}). Check the address.") from None


async def state_of(context: BrowserContext) -> Any:
    """Cookies, local storage and IndexedDB."""
    return await context.storage_state(indexed_db=True)


def _basic_authentication(address: str, login: str) -> HttpCredentials:
    username, _, password = login.partition(":")
    return HttpCredentials(username=username, password=password, origin=origin_of(address))


def _proxy_for(address: str, options: Options) -> ProxySettings | None:
    proxy = Proxies(options).for_url(address)
    if proxy is None:
        return None
    parts = urlsplit(proxy)
    return ProxySettings(
        server=without_secrets(proxy),
        username=unquote(parts.username) if parts.username else None,
        password=unquote(parts.password) if parts.password else None,
    )
