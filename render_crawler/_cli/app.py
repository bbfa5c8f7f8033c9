"""The list of commands, and the rule that a bare URL means `crawl`."""

import difflib
import os
from collections.abc import Callable

import typer

from render_crawler._cli import crawl_command
from render_crawler._cli.crawl_command import Version
from render_crawler._cli.get_command import get
from render_crawler._cli.help_layout import Command, CommandList
from render_crawler._cli.inspect_command import inspect
from render_crawler._cli.log_commands import bots, compare, export, report, status, why
from render_crawler._cli.mcp_command import mcp
from render_crawler._cli.prerender_command import prerender
from render_crawler._cli.setup_commands import doctor, login, reset
from render_crawler._model.errors import InputError

_PROGRAM = "render-crawl"
_COMMANDS_BY_HEADING: dict[str, list[Callable[..., None]]] = {
    "Crawl": [crawl_command.crawl, get, inspect],
    "Read a crawl": [compare, bots, report, why, export, status],
    "Fix a build": [prerender],
    "Set up": [doctor, login, mcp, reset],
}
COMMANDS = {command.__name__: command for commands in _COMMANDS_BY_HEADING.values() for command in commands}
_HEADINGS = {command: heading for heading, commands in _COMMANDS_BY_HEADING.items() for command in commands}
_COMPLETION_FLAGS = ("--install-completion", "--show-completion")
# A shell sets this when it asks for completions.
_COMPLETION_VARIABLE = "_RENDER_CRAWL_COMPLETE"
_HELP_WORDS = ("--help", "-h", "help")
# How alike, from 0 to 1, a word must be to a command to be taken for a typing mistake.
_TYPO_SIMILARITY = 0.75


def build(names: list[str]) -> typer.Typer:
    """An application with the named commands."""
    app = typer.Typer(
        cls=CommandList,
        pretty_exceptions_enable=False,
        rich_markup_mode="rich",
        context_settings={"help_option_names": ["--help", "-h"]},
    )

    @app.callback()
    def main(version: Version = False) -> None:
        """Crawl sites that need JavaScript, and see what search and AI crawlers cannot find or read.

        'render-crawl URL' is short for 'render-crawl crawl URL'. Each command has its own --help.
        """

    for name in names:
        command = COMMANDS[name]
        add_command = app.command(name, cls=Command, rich_help_panel=_HEADINGS[command])
        add_command(command)
    return app


def run(arguments: list[str]) -> None:
    first = arguments[0] if arguments else ""
    if first in _COMPLETION_FLAGS or _COMPLETION_VARIABLE in os.environ:
        app = build(list(COMMANDS))
        app(arguments, prog_name=_PROGRAM)
    elif first in _HELP_WORDS:
        _show_help()
    elif first in COMMANDS:
        _run_command(first, arguments[1:])
    else:
        _refuse_mistyped_command(first)
        _run_command("crawl", arguments)


def _run_command(name: str, arguments: list[str]) -> None:
    # Only the chosen command is built, because building is a good part of the time that a short run takes.
    app = build([name])
    app([name, *arguments], prog_name=_PROGRAM)


def _show_help() -> None:
    """Most people want the crawl's options, so those follow the list of commands."""
    app = build(list(COMMANDS))
    app(["--help"], prog_name=_PROGRAM, standalone_mode=False)
    _run_command("crawl", ["--help"])


def _refuse_mistyped_command(word: str) -> None:
    if not word.isalpha() or os.path.exists(word):
        return
    close = difflib.get_close_matches(word, COMMANDS, n=1, cutoff=_TYPO_SIMILARITY)
    if close:
        raise InputError(f"There is no command {word!r}. Did you mean {close[0]}? For a host, write http://{word}/.")
