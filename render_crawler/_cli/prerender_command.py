"""`render-crawl prerender`."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from render_crawler._cli.crawl_command import ConfigFile
from render_crawler._cli.one_page_options import BROWSER_MODES_HELP, config_with_only, prepare_to_load
from render_crawler._cli.option_flags import given_options, with_option_flags
from render_crawler._cli.terminal import show, tell
from render_crawler._inputs.request import make_request
from render_crawler._model.enums import Mode
from render_crawler._model.errors import InputError
from render_crawler._model.prerendering import Layout
from render_crawler._output.prerendering import failure_lines, summary_lines

# None for signing in, since what is written is for everybody.
_OPTIONS = (
    *("base_url", "spa", "quiet", "verbose"),
    *("max_pages", "max_depth", "include", "exclude", "drop_param", "keep_param", "no_traps", "sitemaps"),
    *("mode", "click", "read_only", "wait", "wait_for", "timeout", "retries", "block", "allow_trackers", "content"),
    *("concurrency", "per_host", "delay", "user_agent", "ignore_robots_txt", "proxy", "insecure"),
)
_MODES = (Mode.RENDER, Mode.PLAIN)
_COMMON_OPTIONS = ("base_url", "exclude", "wait_for")
_OWN_HELP = {"mode": BROWSER_MODES_HELP, "spa": "Changes nothing: the build is always served as a single-page app."}
_NOT_PROVEN_EXIT_CODE = 3


@partial(with_option_flags, names=_OPTIONS, common=_COMMON_OPTIONS, own_help=_OWN_HELP)
def prerender(
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="The build. It is not changed.", show_default=False)],
    out: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="OUT", help="The new folder, or one from an earlier run.", show_default=False
        ),
    ],
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH...", help="Routes that no link leads to, such as /thanks.", show_default=False),
    ] = None,
    layout: Annotated[
        Layout, typer.Option(metavar="LAYOUT", help="/a/b becomes a/b.html (files) or a/b/index.html (folders).")
    ] = Layout.FILES,
    config: ConfigFile = None,
    **flags: Any,
) -> None:
    """Copy a build, add a finished HTML file for each route, and test each file."""
    request = make_request([_as_path(folder)], given_options(flags), config_with_only(config, _OPTIONS, _MODES))
    options = request.options
    if options.mode not in _MODES:
        raise InputError(f"--mode {options.mode} does not load every page in a browser, as prerender must. Drop it.")
    prepare_to_load(options, flags)
    # Imported late, so that --help and mistakes are answered without loading the HTTP client.
    from render_crawler._cli.running import run_prerender

    result = run_prerender(request, paths or [], out, layout)
    if options.quiet:
        for line in filter(None, failure_lines(result, lists_all=True)):
            tell(line)
    else:
        for line in summary_lines(result, str(out), lists_all=options.verbose):
            show(line)
    if not result.is_proven:
        raise typer.Exit(_NOT_PROVEN_EXIT_CODE)


def _as_path(folder: str) -> str:
    """A crawl would take a bare name such as `dist` for a host, if there is no such folder."""
    if "://" in folder:
        raise InputError(f"{folder} is an address, but prerender copies a build. Name its folder, such as ./dist.")
    return folder if folder.startswith(("./", "~")) else os.path.join(".", folder)
