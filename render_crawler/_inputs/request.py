"""Joins arguments, options and the config file into one checked request for a crawl."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from render_crawler._extract.dom import is_valid_selector
from render_crawler._inputs.config import Config
from render_crawler._inputs.targets import Targets, read_targets
from render_crawler._inputs.user_scripts import read_user_scripts
from render_crawler._model.enums import Mode
from render_crawler._model.errors import InputError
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
    # As in `Settings`.
    user_scripts: dict[str, str] = field(default_factory=dict)


def make_request(arguments: Sequence[str], given: Mapping[str, object], config: Config) -> CrawlRequest:
    """What is given beats the config file, which beats the defaults. None stands for "not given"."""
    chosen = dict(config.crawl)
    for name, value in given.items():
        if value is not None:
            chosen[name] = value
    options = parse_options(chosen)
    _check_selectors(options)
    notices: list[str] = []
    with explaining_file_errors():
        targets = read_targets(arguments, options, notices.append)
        user_scripts = read_user_scripts(options.eval)
    if options.mode is Mode.AUTO and (options.extract or options.eval):
        notices.append("--mode auto takes no shortcut with --extract or --eval, since one could miss a value.")
    elif options.mode is Mode.AUTO and (flag := options.exchanges_kept_by):
        notices.append(f"--mode auto takes no shortcut with {flag}, since one would skip a page's requests.")
    browser = config.browser
    if options.bot and options.bot.tall_viewport:
        browser = replace(browser, viewport=options.bot.tall_viewport, is_mobile=True)
    return CrawlRequest(targets, options, browser, tuple(notices), user_scripts)


def _check_selectors(options: Options) -> None:
    selectors = [("--extract", each.selector) for each in options.fields]
    if options.content:
        selectors.append(("--content", options.content))
    for flag, selector in selectors:
        if not is_valid_selector(selector):
            raise InputError(
                f"{flag} needs a CSS selector, such as 'main .price', not {selector!r}. "
                "XPath and additions such as ::text are not read."
            )
