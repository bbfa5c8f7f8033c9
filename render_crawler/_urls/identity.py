"""Which URLs are the same page."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache
from urllib.parse import unquote

from render_crawler._urls.parts import split_login

DROPPED_PARAMETERS = ("utm_*", "gclid", "fbclid", "msclkid", "jsessionid", "phpsessid")

_PATH_PARAMETER = re.compile(r";([^/;=]+)=[^/;]*")


class Identity:
    """Folds the spellings of a page's address into one."""

    def __init__(self, drop: Iterable[str] = (), keep: Iterable[str] = ()) -> None:
        self._drop = (*DROPPED_PARAMETERS, *(name.lower() for name in drop))
        self._keep = tuple(name.lower() for name in keep)
        self._drops = lru_cache(maxsize=1024)(self._judge_parameter)

    def of(self, url: str) -> str:
        """`url` must come from `resolve`."""
        address, _, fragment = url.partition("#")
        if "@" in address:
            address = split_login(address)[0]
        if "?" in address or ";" in address:
            address = self._without_dropped(address)
        if not fragment.startswith(("/", "!")):
            return address
        route = self._without_dropped(fragment.partition("#")[0])
        return address if route in ("/", "!", "!/") else f"{address}#{route}"

    def _judge_parameter(self, name: str) -> bool:
        name = unquote(name).lower()
        dropped, kept = (any(name == p or fnmatchcase(name, p) for p in names) for names in (self._drop, self._keep))
        return dropped and not kept

    def _without_dropped(self, address: str) -> str:
        path, question_mark, query = address.partition("?")
        if ";" in path:
            path = _PATH_PARAMETER.sub(lambda found: "" if self._drops(found[1]) else found[0], path)
        kept = [pair for pair in query.split("&") if not self._drops(pair.partition("=")[0])]
        return f"{path}{question_mark}{'&'.join(kept)}" if kept else path
