"""What we assume about each search and AI crawler. `make generated` copies this table to docs/bots.md."""

import re
from enum import StrEnum, auto
from typing import NamedTuple

# What servers and firewalls answer a bot that they do not want.
BOT_REFUSAL_STATUSES = (401, 402, 403, 406, 418, 429, 451)


class Basis(StrEnum):
    # Its maker says so.
    DOCUMENTED = auto()
    # Others have seen it, and its maker promises nothing.
    OBSERVED = auto()


class Evidence(NamedTuple):
    """For whether a bot runs scripts."""

    basis: Basis
    source: str
    # Of the observation, or else of this entry.
    date: str


class Bot(NamedTuple):
    # As its maker spells it.
    title: str
    serves: str
    runs_scripts: bool
    evidence: Evidence
    user_agent: str
    # The robots.txt group that it obeys if it has none of its own, before that for all robots.
    fallback_group: str | None = None
    # Set if it renders as a phone with this width and height. Nobody scrolls, so the height decides what is in view.
    tall_viewport: tuple[int, int] | None = None
    opens_sockets: bool = True
    # False if it only gathers text for training, which many sites forbid on purpose.
    feeds_search: bool = True

    @property
    def name(self) -> str:
        """In robots.txt, in robots rules, in JSON and for --as."""
        return self.title.lower()

    @property
    def robots_groups(self) -> tuple[str, ...]:
        return (self.name, self.fallback_group) if self.fallback_group else (self.name,)


_VERCEL_STUDY = Evidence(Basis.OBSERVED, 'Vercel and MERJ, "The rise of the AI crawler"', "2024-12")
_WEBKIT = "AppleWebKit/537.36 (KHTML, like Gecko"

GOOGLEBOT = Bot(
    title="Googlebot",
    serves="Google Search",
    runs_scripts=True,
    evidence=Evidence(Basis.DOCUMENTED, "Google", "2026-12"),
    user_agent=(
        f"Mozilla/5.0 (Linux; Android 6.0.1; Nexus 5X Build/MMB29P) {_WEBKIT}) Chrome/150.0.0.0 Mobile Safari/537.36 "
        "(compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
    ),
    tall_viewport=(412, 10_000),
    opens_sockets=False,
)
_ALL = (
    GOOGLEBOT,
    Bot(
        title="bingbot",
        serves="Bing",
        runs_scripts=True,
        evidence=Evidence(Basis.DOCUMENTED, "Microsoft", "2026-12"),
        user_agent=(
            f"Mozilla/5.0 {_WEBKIT}; compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm) "
            "Chrome/150.0.0.0 Safari/537.36"
        ),
    ),
    Bot(
        title="Applebot",
        serves="Siri and Spotlight",
        runs_scripts=True,
        evidence=Evidence(Basis.DOCUMENTED, "Apple", "2026-12"),
        user_agent="Mozilla/5.0 (compatible; Applebot/0.1; +http://www.apple.com/go/applebot)",
        fallback_group=GOOGLEBOT.name,
    ),
    Bot(
        title="GPTBot",
        serves="OpenAI's training",
        runs_scripts=False,
        evidence=_VERCEL_STUDY,
        user_agent=f"Mozilla/5.0 {_WEBKIT}; compatible; GPTBot/1.0; +https://openai.com/gptbot)",
        feeds_search=False,
    ),
    Bot(
        title="OAI-SearchBot",
        serves="ChatGPT search",
        runs_scripts=False,
        evidence=_VERCEL_STUDY,
        user_agent=f"Mozilla/5.0 {_WEBKIT}); compatible; OAI-SearchBot/1.0; +https://openai.com/searchbot",
    ),
    Bot(
        title="ClaudeBot",
        serves="Anthropic's training",
        runs_scripts=False,
        evidence=_VERCEL_STUDY,
        user_agent=f"Mozilla/5.0 {_WEBKIT}; compatible; ClaudeBot/1.0; +claudebot@anthropic.com)",
        feeds_search=False,
    ),
    Bot(
        title="PerplexityBot",
        serves="Perplexity search",
        runs_scripts=False,
        evidence=_VERCEL_STUDY,
        user_agent=f"Mozilla/5.0 {_WEBKIT}; compatible; PerplexityBot/1.0; +https://perplexity.ai/perplexitybot)",
    ),
    Bot(
        title="CCBot",
        serves="Common Crawl",
        runs_scripts=False,
        evidence=_VERCEL_STUDY,
        user_agent="CCBot/2.0 (https://commoncrawl.org/faq/)",
        feeds_search=False,
    ),
)
BOTS = {bot.name: bot for bot in _ALL}
RENDERING_BOTS = tuple(bot for bot in _ALL if bot.runs_scripts)


def bot_named_in(user_agent: str) -> Bot | None:
    """The first, since some add "like Googlebot" to their own name."""
    words = re.findall(r"[\w-]+", user_agent.lower())
    return next((BOTS[word] for word in words if word in BOTS), None)
