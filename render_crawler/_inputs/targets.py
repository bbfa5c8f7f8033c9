"""What the user named: start URLs, or a build folder."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from render_crawler._model.errors import InputError
from render_crawler._model.options import Options
from render_crawler._urls.addresses import is_loopback
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import host_of, origin_of, split_login
from render_crawler._urls.resolving import resolve

_WRITTEN_AS_PATH = re.compile(r"\.\.?($|[/\\])|~[/\\]")
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):(//|(?![^/]*@|\d+($|[/?#])))|(mailto):", re.I)


@dataclass(frozen=True)
class Targets:
    seeds: tuple[str, ...] = ()
    logins: dict[str, str] = field(default_factory=dict, repr=False)
    folder: Path | None = None

    @property
    def log_name(self) -> Path:
        name = self.folder.resolve().name if self.folder else origin_of(self.seeds[0]).partition("://")[2]
        return Path(re.sub(r'[\[\]<>:"/\\|?*]+', "_", name).strip("_") + ".jsonl" if name else "site.jsonl")


def start_url(text: str) -> str:
    """An address as a person types it, made absolute. Raises ValueError with the reason."""
    text = text.strip()
    scheme = _SCHEME.match(text)
    if scheme and (scheme[1] or scheme[4]).lower() not in ("http", "https"):
        raise ValueError("only http:// and https:// addresses can be crawled")
    url = resolve(text if scheme else f"https://{text}")
    # The parser of URLs is lenient with names that no resolver would take.
    if url is None or not re.fullmatch(r"[\w.-]+|\[.*\]", host := host_of(split_login(url)[0])):
        raise ValueError("it is not a valid address; write it like https://example.com/")
    return (resolve(f"http://{text}") or url) if not scheme and is_loopback(host) else url


def read_targets(arguments: Sequence[str], listed: Sequence[str], options: Options) -> Targets:
    """`listed` holds the absolute URLs of --input-file."""
    folders = [argument for argument in arguments if _is_folder(argument)]
    if folders:
        if len(arguments) + len(listed) > 1:
            raise InputError(f"{folders[0]} is a folder, which is crawled alone. Leave out the other arguments.")
        return Targets(folder=_checked_folder(folders[0], options))
    if options.base_url:
        raise InputError("--base-url is for crawling a build folder. Name one, such as ./dist, or drop the option.")
    identity, logins = Identity(options.drop_param, options.keep_param), {}
    seeds: dict[str, None] = {}
    for url in (*map(argument_url, arguments), *listed):
        bare, login = split_login(url)
        seeds[identity.of(bare)] = None
        if login:
            logins[origin_of(bare)] = login
    if not seeds:
        raise InputError("There is nothing to crawl. Give a URL, such as https://example.com/, or a folder.")
    return Targets(tuple(seeds), logins)


def argument_url(argument: str) -> str:
    try:
        if argument.endswith(".jsonl") and Path(argument).is_file():
            raise ValueError("it is a log; to continue that crawl, give its URL and the log after -o")
        return start_url(argument)
    except ValueError as error:
        raise InputError(f"Cannot crawl {re.sub(r'[^/]*@', '', argument)!r}: {error}.") from None


def _is_folder(argument: str) -> bool:
    if _WRITTEN_AS_PATH.match(argument) or os.path.isabs(argument):
        return True
    return bool(argument) and "." not in re.split(r"[/\\]", argument)[0] and os.path.isdir(argument)


def _checked_folder(argument: str, options: Options) -> Path:
    folder = Path(argument).expanduser()
    if not folder.is_dir():
        what = "is a file" if folder.exists() else "does not exist"
        raise InputError(f"{argument} {what}. Name the folder that your build writes; a list of URLs goes after -i.")
    if not (folder / "index.html").is_file():
        raise InputError(f"{argument} has no index.html. Build the site first, or name the folder that holds it.")
    if options.browser_url or options.ray not in (None, "local"):
        raise InputError(f"Other machines cannot reach the folder {argument}. Serve it, and crawl its URL instead.")
    return folder
