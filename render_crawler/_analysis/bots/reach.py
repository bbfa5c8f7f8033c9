"""The URLs that a bot gets to, from the start URLs and the sitemaps."""

from render_crawler._analysis.bots.followed_links import followed_links
from render_crawler._analysis.bots.page_access import PageAccess
from render_crawler._analysis.bots.verdicts import Rule
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._frontier.start_sitemaps import SITEMAP_DETAIL
from render_crawler._urls.resolving import resolve


class BotReach:
    """A node counts as reached once the bot knows its URL, even if it may not load it."""

    def __init__(self, access: PageAccess) -> None:
        self._access = access
        index = access.index
        # Both indexed by node.
        self._is_certain = bytearray(len(index.graph))
        self._is_possible = bytearray(len(index.graph))
        # By node, for those that it reaches and may not load.
        self.stopped_by: dict[int, Rule] = {}
        # True if it would run scripts that the crawl did not, and those may link to anything.
        self._may_find_any = False

        listed = [*index.entry_points.listed_pages, *index.sitemaps.listed]
        starts = [*index.entry_points.seeds, *index.entry_points.home_pages]
        if any(map(access.forbidding_rule, _sitemap_urls(index))):
            # The log does not say which sitemap lists which page.
            doubtful = [*self._search(starts, self._is_certain), *listed]
        else:
            doubtful = self._search([*starts, *listed], self._is_certain)
        self._is_possible[:] = self._is_certain
        while doubtful:
            doubtful = self._search(doubtful, self._is_possible)

    def is_certain(self, node: int) -> bool:
        return bool(self._is_certain[node])

    def is_possible(self, node: int) -> bool:
        return self._may_find_any or bool(self._is_possible[node])

    def loads(self, node: int) -> bool:
        return self.is_certain(node) and node not in self.stopped_by

    def _search(self, pending: list[int], is_reached: bytearray) -> list[int]:
        """Marks all that `pending` certainly leads to. Returns what it only may lead to."""
        access = self._access
        index = access.index
        lacks_scripts = access.bot.runs_scripts and not index.ran_scripts
        doubtful: list[int] = []
        for node in pending:
            is_reached[node] = True
        while pending:
            node = pending.pop()
            url = index.graph.urls[node]
            if rule := access.forbidding_rule(url):
                self.stopped_by[node] = rule
                continue
            certain, possible = followed_links(node, access)
            if lacks_scripts and node in index.ok_pages and index.ok_pages[node].live is None:
                self._may_find_any = True
            doubtful += possible
            is_behind_gate = node in index.ok_pages and index.ok_pages[node].audit.behind_cookie_gate
            if is_behind_gate or not access.knows_robots_txt(url):
                doubtful += certain
                continue
            for target in certain:
                if not is_reached[target]:
                    is_reached[target] = True
                    pending.append(target)
        return [node for node in set(doubtful) if not is_reached[node]]


def _sitemap_urls(index: CrawlIndex) -> list[str]:
    """Those that the crawl may have read, apart from the files that they list in turn."""
    urls = [page.url for page in index.pages.values() if page.detail == SITEMAP_DETAIL]
    if index.options.get("sitemaps"):
        for origin, file in index.robots_files.items():
            named = (resolve(address, f"{origin}/") for address in file.rules_for(()).sitemaps or ["/sitemap.xml"])
            urls += filter(None, named)
    return urls
