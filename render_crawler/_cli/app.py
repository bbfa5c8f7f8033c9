"""The list of commands, and the rule that a bare URL means `crawl`."""

import difflib
import os
from collections.abc import Callable

import typer

from render_crawler._cli import crawl_command
from render_crawler._cli.crawl_command import Version
from render_crawler._cli.log_commands import LOG_COMMANDS
from render_crawler._cli.setup_commands import doctor, login, reset
from render_crawler._model.errors import InputError

_COMMANDS: list[Callable[..., None]] = [crawl_command.crawl, *LOG_COMMANDS, reset, login, doctor]
COMMANDS = {command.__name__: command for command in _COMMANDS}
_OWN_OPTIONS = ("--install-completion", "--show-completion")


def build(names: list[str]) -> typer.Typer:
    app = typer.Typer(
        pretty_exceptions_enable=False,
        rich_markup_mode="rich",
        context_settings={"help_option_names": ["--help", "-h"]},
    )

    @app.callback()
    def main(version: Version = False) -> None:
        """Crawl sites that need JavaScript, and see what a crawler without it never reaches.

        'render-crawl URL' is short for 'render-crawl crawl URL'.
        """

    for name in names:
        app.command(name, epilog=crawl_command.EXAMPLES if name == "crawl" else None)(COMMANDS[name])
    return app


def run(arguments: list[str]) -> None:
    first = arguments[0] if arguments else ""
    if first in _OWN_OPTIONS or "_RENDER_CRAWL_COMPLETE" in os.environ:
        build(list(COMMANDS))(arguments, prog_name="render-crawl")
    elif first in ("--help", "-h", "help"):
        # Most people want the crawl's options, so those follow the list of commands.
        build(list(COMMANDS))(["--help"], prog_name="render-crawl", standalone_mode=False)
        build(["crawl"])(["crawl", "--help"], prog_name="render-crawl")
    else:
        if first not in COMMANDS:
            _refuse_mistyped_command(first)
            arguments = ["crawl", *arguments]
        # Only the chosen command is built, which is a good part of the time that a short run takes.
        build(arguments[:1])(arguments, prog_name="render-crawl")


def _refuse_mistyped_command(word: str) -> None:
    if word.isalpha() and not os.path.exists(word) and (close := difflib.get_close_matches(word, COMMANDS, 1, 0.75)):
        raise InputError(f"There is no command {word!r}. Did you mean {close[0]}? For a host, write http://{word}/.")
