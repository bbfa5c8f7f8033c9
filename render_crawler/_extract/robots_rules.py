"""The rules that a page gives to robots, in its meta tags and its X-Robots-Tag headers."""

import re
from collections.abc import Iterator

from render_crawler._extract.dom import attribute
from render_crawler._extract.parsed_page import ParsedPage

# These have a colon of their own, so what stands before it is no agent.
RULES_WITH_A_VALUE = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
_AGENT_PREFIX = re.compile(r"(?P<agent>[a-z][\w-]{0,60}) ?:(?P<rule>.*)", re.DOTALL)
_AGENT_NAME = re.compile(r"[\w-]{0,40}(bot|spider)(-[a-z]{1,20})?|yandex|slurp")


def read_robots_rules(page: ParsedPage) -> list[str]:
    """Each once. One that is meant for a single agent has its name before it, as in `googlebot: noindex`."""
    return list(dict.fromkeys([*_header_rules(page), *_meta_rules(page)]))


def split_agent(rule: str) -> tuple[str | None, str]:
    """The agent that a rule names, if any, and the rest of it."""
    prefixed = _AGENT_PREFIX.fullmatch(rule)
    if prefixed is None or prefixed["agent"] in RULES_WITH_A_VALUE:
        return None, rule
    return prefixed["agent"], prefixed["rule"].strip()


def _header_rules(page: ParsedPage) -> Iterator[str]:
    for line in page.header_lines("X-Robots-Tag"):
        # An agent's name holds for the rest of its line.
        agent = None
        for written in _split(line):
            named_agent, rule = split_agent(written)
            agent = named_agent or agent
            yield _addressed(rule, agent)


def _meta_rules(page: ParsedPage) -> Iterator[str]:
    """Google obeys these in the body too."""
    for meta in page.elements("meta"):
        name = attribute(meta, "name").strip().lower()
        if name == "robots" or _AGENT_NAME.fullmatch(name):
            for rule in _split(attribute(meta, "content")):
                yield _addressed(rule, name)


def _split(rules: str) -> list[str]:
    return [rule for rule in map(str.strip, rules.lower().split(",")) if rule]


def _addressed(rule: str, agent: str | None) -> str:
    return rule if agent in (None, "robots") else f"{agent}: {rule}"
