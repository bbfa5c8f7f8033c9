"""The list of commands."""

import typer

from render_crawler._cli.log_commands import LOG_COMMANDS


def run(arguments: list[str]) -> None:
    app = typer.Typer(pretty_exceptions_enable=False)
    for command in LOG_COMMANDS:
        app.command()(command)
    app(arguments, prog_name="render-crawl")
