"""The crawl options that a command for one page takes."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from render_crawler._cli.option_flags import given_options
from render_crawler._inputs.config import find_config
from render_crawler._inputs.request import CrawlRequest, make_request
from render_crawler._model.enums import Mode
from render_crawler._model.option_spec import OptionGroup
from render_crawler._model.options import SPECS

# A new option in one of these groups is taken without a change here.
_GROUPS = (OptionGroup.READING, OptionGroup.SPEED, OptionGroup.ACCESS, OptionGroup.FOLDERS)
_ALSO_TAKEN = ("quiet", "verbose", "drop_param", "keep_param")
# These are about finding and pacing further pages.
_LEFT_OUT = ("click", "forms", "concurrency", "per_host", "delay")

ONE_PAGE_OPTIONS = tuple(
    name for name, spec in SPECS.items() if name in _ALSO_TAKEN or (spec.group in _GROUPS and name not in _LEFT_OUT)
)


def request_for_one_page(target: str, flags: Mapping[str, Any], config_path: Path | None) -> CrawlRequest:
    """The config file is written for crawls, so what makes no sense for one page is passed over."""
    config = find_config(config_path)
    options = {name: value for name, value in config.crawl.items() if name in ONE_PAGE_OPTIONS}
    if options.get("mode") in (Mode.AUTO, Mode.STATIC):
        del options["mode"]
    return make_request([target], given_options(flags), replace(config, crawl=options))
