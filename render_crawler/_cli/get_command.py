"""`render-crawl get`."""

from collections.abc import Collection
from enum import StrEnum, auto
from functools import partial
from typing import Annotated, Any

import typer

from render_crawler._cli.crawl_command import ConfigFile
from render_crawler._cli.one_page_options import (
    CONTENT_OPTIONS,
    ONE_PAGE_OPTIONS,
    PageAddress,
    PathInFolder,
    config_with_only,
    prepare_to_load,
)
from render_crawler._cli.option_flags import given_options, with_option_flags
from render_crawler._cli.output import write_lines
from render_crawler._cli.stop_signal import StopSignal
from render_crawler._inputs.request import make_request
from render_crawler._model.enums import Mode, SaveKind
from render_crawler._model.errors import InputError
from render_crawler._model.option_spec import flag
from render_crawler._output.escaping import as_json, printable_document


class PageFormat(StrEnum):
    MARKDOWN = auto()
    HTML = auto()
    JSON = auto()


# The content options whose results each format shows.
_SHOWN_OPTIONS = {
    PageFormat.MARKDOWN: ("content",),
    PageFormat.HTML: (),
    PageFormat.JSON: CONTENT_OPTIONS,
}
_MODES = (Mode.RENDER, Mode.PLAIN, Mode.STATIC)
_OWN_HELP = {"mode": "render, plain (an ordinary, slower tab) or static (no browser). Default: render."}


@partial(with_option_flags, names=(*ONE_PAGE_OPTIONS, *CONTENT_OPTIONS), common=CONTENT_OPTIONS, own_help=_OWN_HELP)
def get(
    url: PageAddress,
    path: PathInFolder = None,
    named_format: Annotated[
        PageFormat | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help="markdown, html or json. Default: markdown, or json if you ask for data.",
            show_default=False,
        ),
    ] = None,
    config: ConfigFile = None,
    **flags: Any,
) -> None:
    """Print one page as Markdown, HTML or JSON, after its JavaScript has run."""
    given = given_options(flags)
    page_format = _format_for([name for name in CONTENT_OPTIONS if name in given], named_format)
    kind = SaveKind.HTML if page_format is PageFormat.HTML else SaveKind.MARKDOWN
    config_file = config_with_only(config, (*ONE_PAGE_OPTIONS, *_SHOWN_OPTIONS[page_format]), _MODES)
    request = make_request([url], given | {"save": kind}, config_file)
    if request.options.mode not in _MODES:
        raise InputError(f"--mode {request.options.mode} saves time only over many pages. Drop it.")
    notify = prepare_to_load(request.options, flags)
    # Imported late, so that --help and mistakes are answered without loading the HTTP client.
    from render_crawler._engine.reading.read_page import read_page

    page = StopSignal().run(read_page(request, path, notify))
    if page_format is PageFormat.JSON:
        write_lines([as_json(page.record)])
    elif text := printable_document(page.record.content[kind]):
        write_lines([text])
    for warning in page.warnings:
        notify(warning)


def _format_for(content_options: Collection[str], named: PageFormat | None) -> PageFormat:
    if named is None:
        fits_markdown = set(content_options) <= set(_SHOWN_OPTIONS[PageFormat.MARKDOWN])
        return PageFormat.MARKDOWN if fits_markdown else PageFormat.JSON
    for name in content_options:
        if name not in _SHOWN_OPTIONS[named]:
            raise InputError(f"--format {named} does not show the result of {flag(name)}. Drop --format.")
    return named
