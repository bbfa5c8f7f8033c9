"""The commands that prepare for a crawl: reset, login and doctor."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from render_crawler._cli.prompts import PASSWORD_VARIABLE, ask_for_password
from render_crawler._cli.stop_signal import StopSignal
from render_crawler._cli.terminal import show, tell
from render_crawler._inputs.config import find_config
from render_crawler._inputs.state import check_state_target, write_state
from render_crawler._inputs.targets import argument_url
from render_crawler._log.writer import Log
from render_crawler._model.errors import InputError
from render_crawler._model.option_parsing import parse_options
from render_crawler._model.system_text import as_unicode

ConfigFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Take the browser settings from this file.")]


def reset(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="The log of a crawl.", show_default=False)],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Empty a crawl, so that the next run starts from nothing."""
    if not log.exists():
        raise InputError(f"There is no log at {log}. Check the name.")
    with Log(log) as locked_log:
        if not yes and not sys.stdin.isatty():
            raise InputError(f"There is no terminal to ask whether to empty {log}. Pass --yes.")
        if yes or typer.confirm(f"Empty {log}? Its pages cannot be brought back.", err=True):
            locked_log.clear()
            tell(f"Emptied {log}.")


def login(
    url: Annotated[str, typer.Argument(metavar="URL", help="The sign-in page.", show_default=False)],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="STATE", help="Where to save the browser state.")],
    username: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help=f"Fill in the form, without a window. The password comes from {PASSWORD_VARIABLE} or a prompt.",
        ),
    ] = None,
    proxy: Annotated[str | None, typer.Option(metavar="URL", help="Send every request through this proxy.")] = None,
    insecure: Annotated[bool, typer.Option("--insecure", help="Accept any TLS certificate.")] = False,
    config: ConfigFile = None,
) -> None:
    """Sign in, by hand in a window or with --username, and save the state for --storage-state."""
    if username is not None:
        # With these Playwright prints all that is typed. It reads them as it is imported.
        for variable in ("DEBUG", "DEBUGP"):
            os.environ.pop(variable, None)
    # Imported late, so that other commands start without loading Playwright.
    from render_crawler._browser.login.by_form import sign_in_by_form
    from render_crawler._browser.login.by_hand import sign_in_by_hand
    from render_crawler._browser.login.credentials import Credentials

    options = parse_options({"proxy": proxy, "insecure": insecure})
    check_state_target(output)
    sign_in_url = argument_url(url)
    browser = find_config(config).browser
    if username is None:
        state = StopSignal().run(sign_in_by_hand(sign_in_url, options, browser, tell))
    else:
        credentials = Credentials(_checked_username(username), ask_for_password(username))
        state = StopSignal().run(sign_in_by_form(sign_in_url, credentials, options, browser))
    write_state(output, state)
    tell(f"Saved {output}, readable by you alone; keep it out of version control. Crawl with --storage-state {output}")


def _checked_username(username: str) -> str:
    if not username.strip():
        raise InputError("--username is empty. Give the name or the e-mail address to sign in with.")
    try:
        return as_unicode(username)
    except ValueError as error:
        raise InputError(f"--username {error}.") from None


def doctor(
    install: Annotated[bool, typer.Option("--install", help="Install a browser if there is none.")] = False,
    config: ConfigFile = None,
) -> None:
    """Say which browser will be used, and prove that it renders."""
    # Imported late, so that other commands start without loading Playwright.
    from render_crawler._browser.process.install import install_browser
    from render_crawler._browser.process.launch import NoBrowserError
    from render_crawler._engine.selftest import render_a_page

    browser = find_config(config).browser
    try:
        description = StopSignal().run(render_a_page(browser, tell))
    except NoBrowserError:
        if not install:
            raise
        install_browser(tell)
        description = StopSignal().run(render_a_page(browser, tell))
    show(f"Browser: {description}\nIt rendered a test page and found the link that JavaScript added.")
