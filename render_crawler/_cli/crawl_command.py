"""`render-crawl crawl`: its flags come from the option declarations."""

import inspect
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from render_crawler._inputs.config import find_config
from render_crawler._inputs.request import make_request
from render_crawler._model import values
from render_crawler._model.errors import InputError
from render_crawler._model.options import DEFAULTS, LOG, SPECS, flag, repeatable
from render_crawler._model.version import __version__

EXAMPLES = """Examples:

render-crawl https://example.com --max-pages 100

render-crawl ./dist --click

render-crawl docs.example.com/guide/ --scope prefix --save markdown

Other commands: status, compare, report, why, export, reset, login, doctor. Each has its own --help."""


def show_version(asked: bool) -> None:
    if asked:
        print(f"render-crawl {__version__}")
        raise typer.Exit


Version = Annotated[bool, typer.Option("--version", callback=show_version, is_eager=True, help="Show the version.")]


def crawl(
    targets: Annotated[
        list[str] | None, typer.Argument(metavar="URL...", help="Start URLs, or one build folder.", show_default=False)
    ] = None,
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Settings. Default: playwright.config.toml, if here.", rich_help_panel=LOG),
    ] = None,
    version: Version = False,
    **flags: Any,
) -> None:
    """Crawl a site or a build folder. The same command continues a crawl that was stopped."""
    given = {name: value for name, value in flags.items() if value not in (None, False, [])}
    settings = find_config(config)
    if not targets and "input_file" not in {**settings.crawl, **given}:
        targets = [_ask(given)]
    request = make_request(targets or [], given, settings)
    # Imported late, so that --help and mistakes are answered without loading the HTTP client.
    from render_crawler._cli.running import run_crawl

    run_crawl(request)


def _ask(given: dict[str, object]) -> str:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise InputError(
            "No URL was given.\nUsage: render-crawl URL... [OPTIONS], such as: render-crawl example.com --max-pages 100"
            "\nSee 'render-crawl --help'."
        )
    url = str(typer.prompt("URL or build folder", err=True)).strip()
    for name, question, default in (("max_pages", "Page limit", "none"), ("order", "Order, bfs or dfs", "bfs")):
        while name not in given:
            answer = str(typer.prompt(question, default=default, err=True))
            try:
                given[name] = None if answer == default else SPECS[name].parse(answer)
            except ValueError as error:
                typer.echo(f"That {error}.", err=True)
    return url


def _parameter(name: str) -> inspect.Parameter:
    """Values stay text here; the declarations check them, in the same way for flags, config files and Python."""
    spec, default = SPECS[name], getattr(DEFAULTS, name)
    is_switch = spec.parse is values.switch
    shown = f"{default:g}" if isinstance(default, float) else str(default) if default else False
    option = typer.Option(
        flag(name),
        *filter(None, [spec.short]),
        help=spec.help + (f" Default: {shown}." if shown else ""),
        metavar=spec.metavar or None,
        rich_help_panel=spec.group,
        show_default=False,
    )
    kind = bool if is_switch else list[str] | None if repeatable(name) else str | None
    annotation = Annotated[kind, option]  # type: ignore[valid-type]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=False if is_switch else None, annotation=annotation
    )


_declared = [p for p in inspect.signature(crawl).parameters.values() if p.kind is not p.VAR_KEYWORD]
_parameters = [*_declared, *map(_parameter, SPECS)]
crawl.__signature__ = inspect.Signature(_parameters)  # type: ignore[attr-defined]
crawl.__annotations__ = {parameter.name: parameter.annotation for parameter in _parameters}
