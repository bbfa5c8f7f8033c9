"""What the user named: start URLs, or a build folder."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from render_crawler._inputs.typed_urls import start_url, without_password
from render_crawler._inputs.url_list import read_url_list
from render_crawler._model.errors import InputError
from render_crawler._model.listener import Notify
from render_crawler._model.options import LOCAL_CLUSTER, Options
from render_crawler._model.system_text import as_unicode
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import anchor_of, origin_of, split_login

_WRITTEN_AS_PATH = re.compile(
    r"""
    \.\.? ($|[/\\])     # `.` or `..`, alone or before a slash
    | ~ [/\\]           # the home folder
    """,
    re.VERBOSE,
)
# No top-level domain is spelled like any of these.
_SITEMAP_SUFFIXES = (".xml", ".xml.gz")
_LIST_SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx")
_SITEMAP_FILE_NAME = re.compile(r"[\w.-]+\.xml(\.gz)?", re.IGNORECASE)
_PATH_SEPARATOR = re.compile(r"[/\\]")
_UNSAFE_IN_FILE_NAME = re.compile(r'[\[\]<>:"/\\|?*]+')


@dataclass(frozen=True)
class Targets:
    """Either `seeds`, which are the start URLs, or a `folder`."""

    seeds: tuple[str, ...] = ()
    # `user:password` from start URLs, by origin.
    logins: dict[str, str] = field(default_factory=dict, repr=False)
    folder: Path | None = None
    # The fragments that start URLs were given with, by start URL.
    fragments: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def log_name(self) -> Path:
        """Where the log goes if --output does not say."""
        if self.folder:
            name = self.folder.resolve().name
        else:
            _scheme, _, name = origin_of(self.seeds[0]).partition("://")
        if not name:
            return Path("site.jsonl")
        stem = _UNSAFE_IN_FILE_NAME.sub("_", name).strip("_")
        return Path(f"{stem}.jsonl")


def read_targets(arguments: Sequence[str], options: Options, notify: Notify) -> Targets:
    sitemap_files = [argument for argument in arguments if _is_sitemap_file(argument)]
    arguments = [argument for argument in arguments if argument not in sitemap_files]
    files = [*map(Path, sitemap_files), *filter(None, [options.input_file])]
    listed = [url for file in files for url in read_url_list(file, notify)]
    folders = [argument for argument in arguments if _is_folder(argument)]
    if folders:
        if len(arguments) + len(listed) > 1:
            raise InputError(f"{folders[0]} is a folder, which is crawled alone. Leave out the other arguments.")
        return Targets(folder=_checked_folder(folders[0], options))
    if options.base_url:
        raise InputError("--base-url is for crawling a build folder. Name one, such as ./dist, or drop the option.")
    urls = [*map(argument_url, arguments), *listed]
    if not urls:
        raise InputError("There is nothing to crawl. Give a URL, such as https://example.com/, or a folder.")
    return _url_targets(urls, Identity(options.drop_param, options.keep_param))


def argument_url(argument: str) -> str:
    """The absolute URL that a command-line argument stands for."""
    if argument.endswith(".jsonl") and os.path.isfile(argument):
        raise _cannot_crawl(argument, "it is a log; to continue that crawl, give its URL and the log after -o")
    if argument.lower().endswith(_LIST_SUFFIXES) and os.path.isfile(argument):
        raise _cannot_crawl(argument, "it is a file; a list of URLs goes after -i")
    if _SITEMAP_FILE_NAME.fullmatch(argument):
        raise _cannot_crawl(argument, "there is no such file; give a sitemap's path, or its whole URL")
    try:
        text = as_unicode(argument)
    except ValueError as error:
        raise _cannot_crawl(argument, f"it {error}") from None
    try:
        return start_url(text)
    except ValueError as error:
        raise _cannot_crawl(argument, str(error)) from None


def _cannot_crawl(argument: str, reason: str) -> InputError:
    return InputError(f"Cannot crawl {without_password(argument)!r}: {reason}.")


def _url_targets(urls: Iterable[str], identity: Identity) -> Targets:
    seeds = []
    logins = {}
    fragments: dict[str, tuple[str, ...]] = {}
    for url in urls:
        without_login, login = split_login(url)
        seeds.append(identity.of(without_login))
        if anchor := anchor_of(url):
            fragments[seeds[-1]] = (*fragments.get(seeds[-1], ()), anchor)
        if login:
            logins[origin_of(without_login)] = login
    without_repeats = dict.fromkeys(seeds)
    return Targets(tuple(without_repeats), logins, fragments=fragments)


def _is_sitemap_file(argument: str) -> bool:
    return argument.lower().endswith(_SITEMAP_SUFFIXES) and os.path.isfile(argument)


def _is_folder(argument: str) -> bool:
    if _WRITTEN_AS_PATH.match(argument) or os.path.isabs(argument):
        return True
    # `example.com/docs` is an address, even if a folder of that name happens to exist.
    first_part, *_ = _PATH_SEPARATOR.split(argument)
    return "." not in first_part and os.path.isdir(argument)


def _checked_folder(argument: str, options: Options) -> Path:
    folder = Path(os.path.expanduser(argument))
    if not folder.is_dir():
        problem = "is a file" if folder.exists() else "does not exist"
        raise InputError(f"{argument} {problem}. Name the folder that your build writes; a list of URLs goes after -i.")
    if not (folder / "index.html").is_file():
        raise InputError(f"{argument} has no index.html. Build the site first, or name the folder that holds it.")
    if options.browser_url or options.ray not in (None, LOCAL_CLUSTER):
        raise InputError(f"Other machines cannot reach the folder {argument}. Serve it, and crawl its URL instead.")
    return folder
