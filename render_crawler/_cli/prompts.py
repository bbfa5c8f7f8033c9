"""What a person at a terminal is asked when the command has no URL."""

import sys
from collections.abc import Container
from dataclasses import dataclass

import typer

from render_crawler._model.errors import InputError
from render_crawler._model.options import SPECS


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


def _ask(question: _Question) -> object:
    while True:
        answer = str(typer.prompt(question.text, default=question.default, err=True))
        if answer == question.default:
            return None
        try:
            return SPECS[question.option].parse(answer)
        except ValueError as error:
            typer.echo(f"That {error}.", err=True)
