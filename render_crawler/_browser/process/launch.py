"""Finds and starts a browser, or connects to one that runs elsewhere."""

import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from playwright.async_api import Browser, Error, Playwright

from render_crawler._model.errors import CrawlError
from render_crawler._model.redaction import without_secrets
from render_crawler._model.settings import BrowserSettings

VARIABLE = "RENDER_CRAWL_BROWSER"
OWN = "Playwright's own Chromium"
_START_MILLISECONDS = 20_000
_CONNECT_MILLISECONDS = 10_000
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge", "chrome")
_PLACES = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)


class NoBrowserError(CrawlError):
    pass


@dataclass(frozen=True)
class Launched:
    browser: Browser
    # The executable, or OWN.
    name: str
    sandboxed: bool


async def launch(playwright: Playwright, settings: BrowserSettings, flags: list[str]) -> Launched:
    """The configured browser; or else the first of Playwright's own and the system's that starts."""
    trouble = None
    for executable in _candidates(playwright, settings):
        # Chromium refuses to sandbox as root, and some containers and kernels do not let it.
        for sandboxed in (False,) if is_root() else (True, False):
            try:
                browser = await playwright.chromium.launch(
                    executable_path=executable,
                    headless=settings.headless,
                    args=[*flags, *settings.args],
                    ignore_default_args=["--disable-popup-blocking"],
                    chromium_sandbox=sandboxed,
                    handle_sigint=False,
                    handle_sigterm=False,
                    timeout=_START_MILLISECONDS,
                )
            except Error as error:
                trouble = f"{executable or OWN} does not start ({_cause(error)})"
            else:
                return Launched(browser, executable or OWN, sandboxed)
    raise NoBrowserError(
        f"{trouble or 'No browser was found'}. Run 'render-crawl doctor --install', or name a Chromium in {VARIABLE}. "
        "--mode static needs none."
    )


async def connect(playwright: Playwright, address: str) -> Browser:
    """A `ws://` address can be either a DevTools endpoint or a Playwright server."""
    ways = [playwright.chromium.connect_over_cdp]
    if address.startswith("ws") and "/devtools/" not in address:
        ways.append(playwright.chromium.connect)  # type: ignore[arg-type]
    causes = []
    for way in ways:
        try:
            return await way(address, timeout=_CONNECT_MILLISECONDS)
        except Error as error:
            causes.append(error.message)
    if any("Executable doesn't exist" in cause for cause in causes):
        raise CrawlError(
            f"The Playwright server at {without_secrets(address)} has no browser. "
            "Run 'playwright install chromium' there."
        )
    mismatch = any("version mismatch" in cause for cause in causes)
    advice = "Its Playwright must be the same version as ours" if mismatch else "Check --browser-url and that it runs"
    raise CrawlError(f"Cannot reach a browser at {without_secrets(address)}. {advice}.")


def _candidates(playwright: Playwright, settings: BrowserSettings) -> Iterator[str | None]:
    if named := settings.executable_path or os.environ.get(VARIABLE):
        if (found := shutil.which(os.path.expanduser(named))) is None:
            where = "executable_path" if settings.executable_path else VARIABLE
            raise CrawlError(f"The browser {named} does not exist or cannot be run. Correct or remove {where}.")
        yield found
        return
    # Looked for, not just tried: a launch that finds no executable leaves its temporary folders behind.
    own = Path(playwright.chromium.executable_path)
    build = next((folder for folder in own.parents if folder.name.startswith("chromium-")), None)
    if settings.headless and build and build.with_name(build.name.replace("-", "_headless_shell-")).is_dir():
        yield None
    if own.is_file():
        yield str(own)
    # The headless shell starts and navigates much faster than a full browser, but has no window.
    names = ("chromium-headless-shell", "chrome-headless-shell", *_NAMES) if settings.headless else _NAMES
    yield from filter(None, map(shutil.which, names))
    yield from (place for place in _PLACES if Path(place).is_file())


def is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def _cause(error: Error) -> str:
    said = [line.rpartition("[err] ")[2].strip() for line in error.message.splitlines() if "[err] " in line]
    return (said[-1] if said else error.message.splitlines()[0].partition(": ")[2])[:200]
