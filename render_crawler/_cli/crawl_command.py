"""`render-crawl crawl`: its flags come from the option declarations."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from render_crawler._cli.debug_output import show_debug_lines
from render_crawler._cli.option_flags import given_options, with_option_flags
from render_crawler._cli.prompts import ask_for_options, ask_for_target
from render_crawler._inputs.config import find_config
from render_crawler._inputs.request import make_request
from render_crawler._model.enums import Mode
from render_crawler._model.option_spec import OptionGroup
from render_crawler._model.options import Options
from render_crawler._model.version import __version__

_COMMON_OPTIONS = ("output", "max_pages", "scope", "exclude", "sitemaps", "click", "check", "save", "fresh")

# How often -v must be given to show debug lines.
DEBUG_VERBOSITY = 2


def _show_version(asked: bool) -> None:
    if asked:
        print(f"render-crawl {__version__}")
        raise typer.Exit


Version = Annotated[bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")]
ConfigFile = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="A settings file. Default: playwright.config.toml, if there is one.",
        rich_help_panel=OptionGroup.LOG,
    ),
]


@partial(with_option_flags, common=_COMMON_OPTIONS)
def crawl(
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="URL...", help="Start URLs, or one build folder.", show_default=False),
    ] = None,
    config: ConfigFile = None,
    version: Version = False,
    **flags: Any,
) -> None:
    """Crawl a site or a build folder. The same command continues a crawl that was stopped.

    Examples:
      render-crawl https://example.com --max-pages 100
      render-crawl ./dist --check assets,anchors
      render-crawl docs.example.com/guide/ --scope prefix --save markdown
    """
    given = given_options(flags)
    config_file = find_config(config)
    has_url_list = "input_file" in given or "input_file" in config_file.crawl
    if not targets and not has_url_list:
        targets = [ask_for_target()]
        given |= ask_for_options(already_given=given)
    request = make_request(targets or [], given, config_file)
    if flags["verbose"] >= DEBUG_VERBOSITY and not request.options.quiet:
        show_debug_lines()
    look_for_browser_meanwhile(request.options)
    # Imported late, so that --help and mistakes are answered without loading the HTTP client.
    from render_crawler._cli.running import run_crawl

    run_crawl(request)


def look_for_browser_meanwhile(options: Options) -> None:
    if options.mode in (Mode.RENDER, Mode.AUTO) and not (options.browser_url or options.ray):
        from render_crawler._browser.process.playwright_browser import begin_lookup

        begin_lookup()
