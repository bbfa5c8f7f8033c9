"""Finds a browser on this machine, and starts it."""

import os
import shutil
import sys
from collections.abc import Awaitable, Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from playwright.async_api import Browser, Error, Playwright

from render_crawler._model.errors import CrawlError
from render_crawler._model.settings import BrowserSettings

BROWSER_VARIABLE = "RENDER_CRAWL_BROWSER"
START_SECONDS = 20
_CAUSE_LENGTH = 200
# Playwright's error quotes what the browser wrote to stderr, with this before each line.
_STDERR_MARK = "[err] "

_HEADLESS_SHELL_COMMANDS = ("chromium-headless-shell", "chrome-headless-shell")
_FULL_BROWSER_COMMANDS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "chrome",
)
_FULL_BROWSER_PATHS = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)

AnyBrowser = TypeVar("AnyBrowser")


class NoBrowserError(CrawlError):
    """No browser was found, or none of those that were found starts."""


class NotStartedError(Exception):
    """Says in a few words why one executable did not start."""


@dataclass(frozen=True)
class Launched(Generic[AnyBrowser]):
    browser: AnyBrowser
    # The executable's path.
    name: str
    sandboxed: bool


async def launch(playwright: Playwright, settings: BrowserSettings, flags: list[str]) -> Launched[Browser]:
    """The configured browser; or else the first of Playwright's own and the system's that starts."""
    start = partial(_start_with_playwright, playwright, settings, flags)
    executables = candidate_executables(Path(playwright.chromium.executable_path), settings)
    return await first_that_starts(executables, start)


async def first_that_starts(
    executables: Iterable[str], start: Callable[[str, bool], Awaitable[AnyBrowser]]
) -> Launched[AnyBrowser]:
    """`start` takes an executable and whether to use its sandbox, and may raise NotStartedError."""
    # Chromium refuses to use its sandbox as root, and some containers and kernels do not let it.
    sandbox_choices = (False,) if is_root() else (True, False)
    trouble = "No browser was found"
    for executable in executables:
        for sandboxed in sandbox_choices:
            try:
                return Launched(await start(executable, sandboxed), executable, sandboxed)
            except NotStartedError as error:
                trouble = f"{executable} does not start ({str(error)[:_CAUSE_LENGTH]})"
    raise NoBrowserError(
        f"{trouble}. Run 'render-crawl doctor --install', or name a Chromium in {BROWSER_VARIABLE}. "
        "--mode static needs none."
    )


def candidate_executables(own_full_browser: Path, settings: BrowserSettings) -> Iterator[str]:
    """Best first. `own_full_browser` is where Playwright would have its own."""
    if configured := _configured_executable(settings):
        yield configured
        return

    # They are looked for, not just tried, because a launch that finds no executable leaves temporary folders behind.
    if settings.headless:
        yield from map(str, _headless_shells_beside(own_full_browser))
    if own_full_browser.is_file():
        yield str(own_full_browser)

    commands = list(_FULL_BROWSER_COMMANDS)
    if settings.headless:
        # The headless shell starts and navigates much faster than a full browser, but has no window.
        commands = [*_HEADLESS_SHELL_COMMANDS, *commands]
    for command in commands:
        if executable := shutil.which(command):
            yield executable
    for path in _FULL_BROWSER_PATHS:
        if Path(path).is_file():
            yield path


def no_temporary_folder(cause: str) -> CrawlError:
    """No other browser would fare better, and installing one would not help."""
    return CrawlError(
        f"The browser cannot make its temporary folder ({cause[:_CAUSE_LENGTH]}). "
        "Set TMPDIR to a folder that you can write to."
    )


def is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def without_call_name(error: Error) -> str:
    """The first line of Playwright's message, without the likes of "Page.goto: " before it."""
    first_line = error.message.splitlines()[0]
    _call_name, _, message = first_line.partition(": ")
    return message


def _configured_executable(settings: BrowserSettings) -> str | None:
    named = settings.executable_path or os.environ.get(BROWSER_VARIABLE)
    if not named:
        return None
    executable = shutil.which(os.path.expanduser(named))
    if executable is None:
        where = "executable_path" if settings.executable_path else BROWSER_VARIABLE
        raise CrawlError(f"The browser {named} does not exist or cannot be run. Correct or remove {where}.")
    return executable


def _headless_shells_beside(own_full_browser: Path) -> list[Path]:
    """Playwright keeps the two in folders such as `chromium-1200` and `chromium_headless_shell-1200`."""
    for folder in own_full_browser.parents:
        if folder.name.startswith("chromium-"):
            shell_folder = folder.with_name(folder.name.replace("-", "_headless_shell-"))
            files = shell_folder.glob("*/*headless?shell*")
            return [file for file in files if file.suffix in ("", ".exe") and file.is_file()]
    return []


async def _start_with_playwright(
    playwright: Playwright, settings: BrowserSettings, flags: list[str], executable: str, sandboxed: bool
) -> Browser:
    try:
        return await playwright.chromium.launch(
            executable_path=executable,
            headless=settings.headless,
            args=[*flags, *settings.args],
            ignore_default_args=["--disable-popup-blocking"],
            chromium_sandbox=sandboxed,
            handle_sigint=False,
            handle_sigterm=False,
            timeout=START_SECONDS * 1000,
        )
    except Error as error:
        cause = without_call_name(error)
        if "mkdtemp" in cause:
            raise no_temporary_folder(cause) from None
        raise NotStartedError(_why_not_started(error)) from None


def _why_not_started(error: Error) -> str:
    """The last line that the browser wrote to stderr, or else Playwright's own message."""
    for line in reversed(error.message.splitlines()):
        _prefix, mark, said = line.rpartition(_STDERR_MARK)
        if mark:
            return said.strip()
    return without_call_name(error)
