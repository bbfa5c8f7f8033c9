"""Gets a browser onto this machine: Playwright's own, or Debian's where that download is blocked."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable

from render_crawler._browser.process.launch import BROWSER_VARIABLE, is_root
from render_crawler._model.errors import CrawlError

_INSTALL_OWN_BROWSER = [sys.executable, "-m", "playwright", "install", "chromium-headless-shell"]
_INSTALL_LIBRARIES = [sys.executable, "-m", "playwright", "install-deps", "chromium-headless-shell"]
_INSTALL_DEBIAN_BROWSER = (
    ["apt-get", "update", "-qq"],
    ["apt-get", "install", "-y", "-qq", "chromium-headless-shell"],
)
_COMMAND_SECONDS = 600


def install_browser(tell: Callable[[str], None]) -> None:
    tell("Installing Playwright's Chromium (playwright install chromium-headless-shell).")
    has_apt = shutil.which("apt-get") is not None
    if _succeeds(_INSTALL_OWN_BROWSER):
        if has_apt:
            _install_libraries(tell)
    elif has_apt:
        _install_debian_browser(tell)
    else:
        raise CrawlError(f"The download failed. Install Chrome or Chromium yourself; {BROWSER_VARIABLE} can name it.")


def _install_libraries(tell: Callable[[str], None]) -> None:
    tell("Installing the system libraries that it needs.")
    if not _succeeds(_as_root(_INSTALL_LIBRARIES)):
        tell(f"That needs root. If the browser does not start, run: {_for_user_to_type(_INSTALL_LIBRARIES)}")


def _install_debian_browser(tell: Callable[[str], None]) -> None:
    tell("That download failed. Installing Debian's chromium-headless-shell instead.")
    for command in _INSTALL_DEBIAN_BROWSER:
        if not _succeeds(_as_root(command)):
            commands = " && ".join(map(_for_user_to_type, _INSTALL_DEBIAN_BROWSER))
            raise CrawlError(f"Could not install it. Run: {commands}")


def _as_root(command: list[str]) -> list[str]:
    """Never asks for a password: without the right to install, the user is told the command instead."""
    return command if is_root() else ["sudo", "-n", *command]


def _for_user_to_type(command: list[str]) -> str:
    return " ".join(["sudo", *command])


def _succeeds(command: list[str]) -> bool:
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    try:
        finished = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, env=environment, timeout=_COMMAND_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return finished.returncode == 0
