"""What is said about the URLs that robots.txt forbids to a bot, and that the crawl therefore did not load either."""

from collections import Counter

from render_crawler._analysis.bots.unloaded_urls import forbidden_urls
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.notice import Notice
from render_crawler._analysis.wording import counted, listed
from render_crawler._model.bots import BOTS, Bot
from render_crawler._output.bots.wording import address, describe_rule, grouped, named

_MOST_LINES = 2
_REMEDY = "On your own site, crawl with --ignore-robots-txt to audit what is there."


def forbidden_url_notices(index: CrawlIndex) -> list[Notice]:
    groups = grouped(BOTS.values(), lambda bot: frozenset(forbidden_urls(index)[bot]))
    notices = [Notice(_describe_urls(nodes, bots, index)) for nodes, bots in groups.items() if nodes]
    if notices:
        notices[-1] = Notice(notices[-1].text, _REMEDY)
    return notices


def _describe_urls(nodes: frozenset[int], bots: list[Bot], index: CrawlIndex) -> str:
    in_sitemap = nodes & index.sitemaps.listed
    example = address(index.graph.urls[min(in_sitemap or nodes)], index)
    urls = f"{counted(len(nodes), 'URL')} that the crawl did not load, such as {example}"
    sentence = f"robots.txt keeps {named(bots)} out of {urls}, by {_describe_lines(bots, index)}."
    return f"{sentence} A sitemap lists {len(in_sitemap):,} of them." if in_sitemap else sentence


def _describe_lines(bots: list[Bot], index: CrawlIndex) -> str:
    """Those that forbid the most come first."""
    lines: Counter[str] = Counter()
    for bot in bots:
        for rule, count in Counter(forbidden_urls(index)[bot].values()).items():
            lines[describe_rule(rule, bot, index)] += count
    return listed([line for line, _count in lines.most_common()], _MOST_LINES, " and ")
