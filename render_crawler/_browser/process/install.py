"""Gets a browser onto this machine: Playwright's own, or Debian's where that download is blocked."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from render_crawler._browser.process.launch import VARIABLE, is_root
from render_crawler._model.errors import CrawlError

_PLAYWRIGHT = [sys.executable, "-m", "playwright"]
_DEBIAN = [["apt-get", "update", "-qq"], ["apt-get", "install", "-y", "-qq", "chromium-headless-shell"]]
_STEP_SECONDS = 600


def install_browser(tell: Callable[[str], None]) -> None:
    tell("Installing Playwright's Chromium (playwright install chromium-headless-shell).")
    has_apt = shutil.which("apt-get") is not None
    if _succeeds([*_PLAYWRIGHT, "install", "chromium-headless-shell"]):
        if has_apt:
            tell("Installing the system libraries that it needs.")
            libraries = [*_PLAYWRIGHT, "install-deps", "chromium-headless-shell"]
            if not _succeeds(_as_root(libraries)):
                tell(f"That needs root. If the browser does not start, run: sudo {' '.join(libraries)}")
        return
    if not has_apt:
        raise CrawlError(f"The download failed. Install Chrome or Chromium yourself; {VARIABLE} can name it.")
    tell("That download failed. Installing Debian's chromium-headless-shell instead.")
    if not all(_succeeds(_as_root(command)) for command in _DEBIAN):
        raise CrawlError(f"Could not install it. Run: {' && '.join('sudo ' + ' '.join(c) for c in _DEBIAN)}")


def _as_root(command: list[str]) -> list[str]:
    """Never asks for a password: without the right to install, the user is told the command instead."""
    return command if is_root() else ["sudo", "-n", *command]


def _succeeds(command: list[str]) -> bool:
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    with suppress(OSError, subprocess.TimeoutExpired):
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, env=environment, timeout=_STEP_SECONDS
        )
        return done.returncode == 0
    return False
