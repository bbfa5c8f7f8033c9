"""robots.txt, as RFC 9309 reads it: which group applies to an agent, and what its rules say about a URL."""

import math
import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from render_crawler._policy.robots_lines import Directive, DirectiveName, read_directives
from render_crawler._policy.robots_patterns import comparable, rules_of_line
from render_crawler._policy.robots_tree import RuleTree
from render_crawler._urls.parts import target_of, without_route

ANY_AGENT = "*"
_OUTSIDE_THE_GROUPING = (DirectiveName.SITEMAP, DirectiveName.CRAWL_DELAY)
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
        return _cached_refusal(self, url) if self.rules else None

    def _refusal(self, url: str) -> str | None:
        path_and_query = target_of(without_route(url)) or "/"
        if path_and_query == _ALWAYS_ALLOWED:
            return None
        rule = self._tree.deciding_rule(comparable(path_and_query))
        return None if rule is None or rule.allows else rule.line

    @cached_property
    def _tree(self) -> RuleTree:
        return RuleTree(rule for line in self.rules.split("\n") for rule in rules_of_line(line))


# The scripts that pages share are judged again for each page and each bot.
_cached_refusal = lru_cache(maxsize=1024)(Robots._refusal)


@lru_cache(maxsize=64)
def robots_of(rules: str) -> Robots:
    """For the rules that come with a job."""
    return Robots(rules)


class RulePlace(NamedTuple):
    line_number: int
    # Whose group it is in.
    agent: str
    # True if no other rule follows the same User-agent lines. Without it, those would join the next group.
    is_only_rule: bool


class RobotsFile:
    """One origin's file, with the groups of all agents."""

    def __init__(self, body: bytes) -> None:
        self._directives = list(read_directives(body))
        self._rules_by_agents: dict[tuple[str, ...], Robots] = {}

    @property
    def text(self) -> str:
        """A file that means the same. Each directive is on its original line, and all other lines are empty."""
        lines = [""] * (self._directives[-1].line_number if self._directives else 0)
        for directive in self._directives:
            lines[directive.line_number - 1] = directive.line
        return "\n".join(lines)

    def rules_for(self, agents: tuple[str, ...]) -> Robots:
        """Those of the first of the agents that has a group, or else those for all robots."""
        if agents not in self._rules_by_agents:
            self._rules_by_agents[agents] = self._read_rules(agents)
        return self._rules_by_agents[agents]

    def place_of(self, line: str, agents: tuple[str, ...]) -> RulePlace | None:
        """Where a line of `rules_for` stands."""
        agent, group = self._group(agents)
        rule = next((directive for directive in group if directive.line == line), None)
        if rule is None:
            return None
        grouping = [each for each in self._directives if each.name not in _OUTSIDE_THE_GROUPING]
        position = grouping.index(rule)
        neighbours = (*grouping[position - 1 : position], *grouping[position + 1 : position + 2])
        return RulePlace(rule.line_number, agent, all(each.name is DirectiveName.USER_AGENT for each in neighbours))

    def _read_rules(self, agents: tuple[str, ...]) -> Robots:
        _agent, group = self._group(agents)
        rules = []
        crawl_delay = 0.0
        for directive in group:
            if directive.name is DirectiveName.CRAWL_DELAY:
                crawl_delay = max(crawl_delay, _seconds(directive.value))
            elif directive.value:
                rules.append(directive.line)
        sitemaps = tuple(each.value for each in self._directives if each.name is DirectiveName.SITEMAP)
        return Robots("\n".join(rules), crawl_delay, sitemaps)

    def _group(self, agents: tuple[str, ...]) -> tuple[str, list[Directive]]:
        for agent in (*agents, ANY_AGENT):
            group = _group_for(agent.lower(), self._directives)
            if group is not None:
                return agent, group
        return ANY_AGENT, []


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
    if value == ANY_AGENT or value.startswith(f"{ANY_AGENT} "):
        return {ANY_AGENT}
    name = value.lower()
    return {_END_OF_RFC_AGENT_NAME.sub("", name), _END_OF_REAL_AGENT_NAME.sub("", name)}


def _seconds(value: str) -> float:
    """Zero for anything but a positive number."""
    try:
        seconds = float(value.replace(",", "."))
    except ValueError:
        return 0.0
    return seconds if math.isfinite(seconds) and seconds > 0 else 0.0
