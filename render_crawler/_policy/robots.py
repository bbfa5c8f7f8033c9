"""robots.txt, as RFC 9309 reads it: which group applies to an agent, and what its rules say about a URL."""

import math
import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

from render_crawler._policy.robots_lines import Directive, DirectiveName, read_directives
from render_crawler._policy.robots_patterns import comparable, rules_of_line
from render_crawler._policy.robots_tree import RuleTree
from render_crawler._urls.parts import target_of, without_route

GOOGLEBOT = "googlebot"
_ANY_AGENT = "*"
_ALWAYS_ALLOWED = "/robots.txt"
# The RFC's agent names have no digits, but real ones do (MJ12bot), and --robots-agent may be one of them.
_END_OF_RFC_AGENT_NAME = re.compile(r"[^a-z_-].*")
_END_OF_REAL_AGENT_NAME = re.compile(r"[^a-z0-9_-].*")


class Robots:
    """The rules of one origin that apply to one agent. Each line of `rules` is an Allow or a Disallow."""

    def __init__(self, rules: str = "", crawl_delay: float = 0.0, sitemaps: tuple[str, ...] = ()) -> None:
        self.rules = rules
        self.crawl_delay = crawl_delay
        self.sitemaps = sitemaps

    def refusal(self, url: str) -> str | None:
        """The line that forbids the URL, or None if it may be requested."""
        if not self.rules:
            return None
        path_and_query = target_of(without_route(url)) or "/"
        if path_and_query == _ALWAYS_ALLOWED:
            return None
        rule = self._tree.deciding_rule(comparable(path_and_query))
        return None if rule is None or rule.allows else rule.line

    @cached_property
    def _tree(self) -> RuleTree:
        return RuleTree(rule for line in self.rules.split("\n") for rule in rules_of_line(line))


@lru_cache(maxsize=64)
def robots_of(rules: str) -> Robots:
    """For the rules that come with a job."""
    return Robots(rules)


def parse_robots(body: bytes, token: str) -> Robots:
    """`token` is the name that we look for in User-agent lines."""
    directives = list(read_directives(body))
    group = _group_for(token.lower(), directives)
    if group is None:
        group = _group_for(_ANY_AGENT, directives) or []

    rules = []
    crawl_delay = 0.0
    for name, value in group:
        if name is DirectiveName.CRAWL_DELAY:
            crawl_delay = max(crawl_delay, _seconds(value))
        elif value:
            rules.append(f"{name.value.title()}: {value}")
    sitemaps = tuple(value for name, value in directives if name is DirectiveName.SITEMAP)
    return Robots("\n".join(rules), crawl_delay, sitemaps)


def _group_for(agent: str, directives: Iterable[Directive]) -> list[Directive] | None:
    """The rules and delays of all groups that name the agent, or None if no group does."""
    group = []
    is_named_anywhere = False
    is_named_here = False
    listing_agents = False
    for directive in directives:
        if directive.name is DirectiveName.USER_AGENT:
            if not listing_agents:
                is_named_here = False
            listing_agents = True
            if agent in _agent_names(directive.value):
                is_named_here = True
                is_named_anywhere = True
        elif directive.name is not DirectiveName.SITEMAP:
            # Only a rule ends a list of agents: the RFC lets no other line change the grouping.
            if directive.name is not DirectiveName.CRAWL_DELAY:
                listing_agents = False
            if is_named_here:
                group.append(directive)
    return group if is_named_anywhere else None


def _agent_names(value: str) -> set[str]:
    """The names that a User-agent line may mean, without a version or a comment."""
    if value == _ANY_AGENT or value.startswith(f"{_ANY_AGENT} "):
        return {_ANY_AGENT}
    name = value.lower()
    return {_END_OF_RFC_AGENT_NAME.sub("", name), _END_OF_REAL_AGENT_NAME.sub("", name)}


def _seconds(value: str) -> float:
    """Zero for anything but a positive number."""
    try:
        seconds = float(value.replace(",", "."))
    except ValueError:
        return 0.0
    return seconds if math.isfinite(seconds) and seconds > 0 else 0.0
