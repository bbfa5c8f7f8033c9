"""The crawl options that a command for one page takes."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from render_crawler._cli.crawl_command import DEBUG_VERBOSITY, look_for_browser_meanwhile
from render_crawler._cli.debug_output import show_debug_lines
from render_crawler._cli.terminal import tell
from render_crawler._inputs.config import Config, find_config
from render_crawler._model.enums import Mode
from render_crawler._model.listener import Notify
from render_crawler._model.option_spec import OptionGroup
from render_crawler._model.options import SPECS, Options

PageAddress = Annotated[str, typer.Argument(metavar="URL", help="The page, or a build folder.", show_default=False)]
PathInFolder = Annotated[
    str | None,
    typer.Argument(metavar="PATH", help="With a folder: the page in it, such as /about.", show_default=False),
]

# A new option in one of these groups is taken without a change here.
_GROUPS = (OptionGroup.READING, OptionGroup.SPEED, OptionGroup.ACCESS, OptionGroup.FOLDERS)
_ALSO_TAKEN = ("quiet", "verbose", "drop_param", "keep_param")
# These are about finding and pacing further pages.
_LEFT_OUT = ("click", "forms", "concurrency", "per_host", "delay")

BROWSER_MODES_HELP = "render or plain (an ordinary, slower tab). Default: render."

# `get` takes these besides the others, and `inspect` does not.
CONTENT_OPTIONS = tuple(name for name, spec in SPECS.items() if spec.group is OptionGroup.DATA)
ONE_PAGE_OPTIONS = tuple(
    name for name, spec in SPECS.items() if name in _ALSO_TAKEN or (spec.group in _GROUPS and name not in _LEFT_OUT)
)


def config_with_only(path: Path | None, names: Collection[str], modes: Collection[Mode]) -> Config:
    """The file is written for crawls, so the options and modes that the command does not take are passed over."""
    config = find_config(path)
    options = {name: value for name, value in config.crawl.items() if name in names}
    if options.get("mode") not in modes:
        options.pop("mode", None)
    return replace(config, crawl=options)


def prepare_to_load(options: Options, flags: Mapping[str, Any]) -> Notify:
    """Gives the function that tells the user of notices."""
    if flags["verbose"] >= DEBUG_VERBOSITY and not options.quiet:
        show_debug_lines()
    look_for_browser_meanwhile(options)

    def notify(text: str) -> None:
        if not options.quiet:
            tell(text)

    return notify
