"""What a person at a terminal is asked when the command lacks a URL or a password."""

import os
import sys
from collections.abc import Container
from dataclasses import dataclass

import typer

from render_crawler._model.errors import InputError
from render_crawler._model.options import SPECS
from render_crawler._model.system_text import as_unicode

PASSWORD_VARIABLE = "RENDER_CRAWL_PASSWORD"


@dataclass(frozen=True)
class _Question:
    option: str
    text: str
    default: str


_QUESTIONS = (
    _Question(option="max_pages", text="Page limit", default="none"),
    _Question(option="order", text="Order, bfs or dfs", default="bfs"),
)


def ask_for_target() -> str:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise InputError(
            "No URL was given.\nUsage: render-crawl URL... [OPTIONS], such as: render-crawl example.com --max-pages 100"
            "\nSee 'render-crawl --help'."
        )
    return str(typer.prompt("URL or build folder", err=True)).strip()


def ask_for_options(already_given: Container[str]) -> dict[str, object]:
    """The answers by option name. The default answer is None, which stands for "not given"."""
    return {question.option: _ask(question) for question in _QUESTIONS if question.option not in already_given}


def ask_for_password(username: str) -> str:
    """Asks only if the variable has none. The variable is removed, so that the browser does not inherit it."""
    # A secret that was stored with `echo` ends in a line break, which no password field takes.
    password = os.environ.pop(PASSWORD_VARIABLE, "").rstrip("\r\n")
    if not password and not sys.stdin.isatty():
        raise InputError(f"There is no password, and no terminal to ask for one. Set {PASSWORD_VARIABLE}.")
    try:
        return as_unicode(password or typer.prompt(f"Password for {username}", hide_input=True, err=True))
    except ValueError:
        raise InputError(f"The password is not valid text. Set {PASSWORD_VARIABLE} in UTF-8.") from None


def _ask(question: _Question) -> object:
    while True:
        answer = str(typer.prompt(question.text, default=question.default, err=True))
        if answer == question.default:
            return None
        try:
            return SPECS[question.option].parse(answer)
        except ValueError as error:
            typer.echo(f"That {error}.", err=True)
