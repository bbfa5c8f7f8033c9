"""Joins arguments, options and the config file into one checked request for a crawl."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from render_crawler._inputs.config import Config
from render_crawler._inputs.targets import Targets, read_targets
from render_crawler._model.file_errors import explaining_file_errors
from render_crawler._model.option_parsing import parse_options
from render_crawler._model.options import Options
from render_crawler._model.settings import BrowserSettings


@dataclass(frozen=True)
class CrawlRequest:
    """What the user asked for, from the command line or from Python."""

    targets: Targets
    options: Options
    browser: BrowserSettings
    # What the user should know about the files that were read.
    notices: tuple[str, ...] = ()


def make_request(arguments: Sequence[str], given: Mapping[str, object], config: Config) -> CrawlRequest:
    """What is given beats the config file, which beats the defaults. None stands for "not given"."""
    chosen = dict(config.crawl)
    for name, value in given.items():
        if value is not None:
            chosen[name] = value
    options = parse_options(chosen)
    notices: list[str] = []
    with explaining_file_errors():
        targets = read_targets(arguments, options, notices.append)
    browser = config.browser
    if options.bot and options.bot.tall_viewport:
        browser = replace(browser, viewport=options.bot.tall_viewport, is_mobile=True)
    return CrawlRequest(targets, options, browser, tuple(notices))
