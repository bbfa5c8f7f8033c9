"""robots.txt, as RFC 9309 reads it.

Protego matches the rules, but the group is chosen here: on its own it loses the first group after a byte order mark,
takes `User-agent: render` for us and misses `render-crawl/1.0`.
"""

import math
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from urllib.parse import quote

from protego import Protego

_LINE = re.compile(r"\s*([a-z][a-z -]*?)\s*(?::|\s(?=[/*]|\S+\s*$))\s*(.*?)\s*$", re.IGNORECASE)
_SPELLINGS = {
    "useragent": "user-agent",
    "crawldelay": "crawl-delay",
    **dict.fromkeys(("dissallow", "dissalow", "disalow", "diasllow", "disallaw"), "disallow"),
}
_LONGEST_LINE = 16_000


class Robots:
    """The rules of one origin that apply to us. `rules` holds one Allow or Disallow line each."""

    def __init__(self, rules: str = "", crawl_delay: float = 0.0, sitemaps: tuple[str, ...] = ()) -> None:
        self.rules, self.crawl_delay, self.sitemaps = rules, crawl_delay, sitemaps

    def refusal(self, url: str) -> str | None:
        """The line that forbids the URL, or None if it may be requested."""
        if not self.rules or self._group.can_fetch(url, "*"):
            return None
        return next((line for line, rule in self._disallows if not rule.can_fetch(url, "*")), "Disallow")

    @cached_property
    def _group(self) -> Protego:
        return Protego.parse(f"User-agent: *\n{self.rules}")

    @cached_property
    def _disallows(self) -> list[tuple[str, Protego]]:
        lines = sorted((line for line in self.rules.split("\n") if line.startswith("Disallow")), key=len, reverse=True)
        return [(line, Protego.parse(f"User-agent: *\n{line}")) for line in lines]


@lru_cache(maxsize=64)
def robots_of(rules: str) -> Robots:
    """For the rules that come with a job."""
    return Robots(rules)


def parse_robots(body: bytes, token: str) -> Robots:
    groups: dict[str, list[tuple[str, str]]] = {}
    agents: set[str] = set()
    sitemaps, naming = [], False
    for name, value in _directives(body):
        if name == "user-agent":
            agents = (agents if naming else set()) | _agent_names(value)
            naming = True
            for agent in agents & {"*", token.lower()}:
                groups.setdefault(agent, [])
        elif name == "sitemap":
            sitemaps.append(value)
        elif name in ("allow", "disallow", "crawl-delay"):
            # Only a rule ends a list of agents: the RFC lets no other line change the grouping.
            naming = naming and name == "crawl-delay"
            for agent in agents & groups.keys():
                groups[agent].append((name, value))
    ours = groups.get(token.lower(), groups.get("*", []))
    rules = "\n".join(f"{name.title()}: {value}" for name, value in ours if value and name != "crawl-delay")
    delay = max((_seconds(value) for name, value in ours if name == "crawl-delay"), default=0.0)
    return Robots(rules, delay, tuple(sitemaps))


def _directives(body: bytes) -> Iterator[tuple[str, str]]:
    if body.startswith((b"\xff\xfe", b"\xfe\xff")):
        body = body.decode("utf-16", "replace").encode()
    for raw in re.sub(rb"^\xef(\xbb\xbf?)?", b"", body).splitlines():
        line = raw.partition(b"#")[0][:_LONGEST_LINE].strip()
        # Bytes beyond ASCII are compared percent-encoded, whatever their encoding.
        text = re.sub(rb"[\x80-\xff]+", lambda run: quote(run[0]).encode(), b" ".join(line.split())).decode()
        if found := _LINE.match(text):
            name = re.sub("[ -]", "", found[1].lower())
            yield _SPELLINGS.get(name, name), found[2]


def _agent_names(value: str) -> set[str]:
    if value == "*" or value.startswith("* "):
        return {"*"}
    # The RFC's names have no digits, but real ones do (MJ12bot), and --robots-agent may be one of them.
    return {re.split(end, value.lower())[0] for end in ("[^a-z_-]", "[^a-z0-9_-]")}


def _seconds(value: str) -> float:
    try:
        seconds = float(value.replace(",", "."))
    except ValueError:
        return 0.0
    return seconds if math.isfinite(seconds) and seconds > 0 else 0.0
