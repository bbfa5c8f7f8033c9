"""Seeded random sites, with a brute-force answer to what each bot can read. It shares no code with the product."""

import random
from dataclasses import dataclass, field

RUNS_SCRIPTS = {
    **dict.fromkeys(("googlebot", "bingbot", "applebot"), True),
    **dict.fromkeys(("gptbot", "oai-searchbot", "claudebot", "perplexitybot", "ccbot"), False),
}
FOLDERS = ("/a/", "/b/", "/c/", "/d/")
LINK_SORTS = ("served",) * 5 + ("scripted",) * 3 + ("scroll", "nofollow", "nofollow lifted", "nofollow added", "data")


@dataclass
class Spec:
    # By target: one of LINK_SORTS.
    links: dict = field(default_factory=dict)
    # "served", "scripted" or "data".
    text: str = "served"
    # Pairs of an agent, or "robots", and a rule.
    served_rules: list = field(default_factory=list)
    scripted_rules: list = field(default_factory=list)
    redirect_to: str | None = None


class BotSite:
    """A page whose links or text are "data" gets all that its scripts add from /api plus its own path."""

    def __init__(self, seed, size):
        self._pick = pick = random.Random(seed)
        paths = ["/", *(f"{pick.choice(FOLDERS)}page{number}" for number in range(size))]
        self.pages = {path: self._random_page(path, paths) for path in paths}
        self.sitemap = pick.sample(paths, pick.choice((0, 0, 2)))
        prefixes = [*FOLDERS, "/api/", "/api/a/", *pick.sample(paths[1:], 2)]
        self.groups = {"render-crawl": []}
        for agent in pick.sample(["*", "*", "googlebot", *RUNS_SCRIPTS], 5):
            self.groups[agent] = [
                (pick.random() < 0.25, prefix) for prefix in pick.sample(prefixes, pick.randint(0, 3))
            ]

    @property
    def robots_txt(self):
        lines = []
        for agent, rules in self.groups.items():
            lines += [f"User-agent: {agent.title()}", "Disallow:"]
            lines += [f"{'Allow' if allows else 'Disallow'}: {prefix}" for allows, prefix in rules]
        return "\n".join(lines)

    def forbidding_line(self, bot, path):
        names = [bot, "googlebot", "*"] if bot == "applebot" else [bot, "*"]
        rules = next((self.groups[name] for name in names if name in self.groups), [])
        matches = [(len(prefix), allows, prefix) for allows, prefix in rules if path.startswith(prefix)]
        return f"Disallow: {max(matches)[2]}" if matches and not max(matches)[1] else None

    def crawled(self):
        """The paths that a crawl gets to."""
        return self._closure(lambda path: self.pages[path].links)

    def verdicts(self, bot):
        reached = self._closure(lambda path: self._followed(bot, path))
        pages = [path for path in self.crawled() if not self.pages[path].redirect_to]
        return {path: self._verdict(bot, path, reached) for path in pages}

    def _verdict(self, bot, path, reached):
        page = self.pages[path]
        if self.forbidding_line(bot, path):
            return "robots"
        if path not in reached:
            return "links"
        lacks_data = "data" in page.links.values() and self.forbidding_line(bot, f"/api{path}")
        is_noindex = "noindex" in self._rules(bot, page, live=self._renders(bot, page))
        # A crawl that got the data cannot tell whether scripts set the rule without it.
        if is_noindex and (not lacks_data or "noindex" in self._rules(bot, page, live=False)):
            return "noindex"
        if (lacks_data and page.text == "data") or (page.text != "served" and not RUNS_SCRIPTS[bot]):
            return "content"
        return "unknown" if is_noindex else "readable"

    def _followed(self, bot, path):
        page = self.pages[path]
        if self.forbidding_line(bot, path):
            return []
        sorts = {"redirect"}
        if "nofollow" not in self._rules(bot, page, live=False):
            sorts |= {"served", "nofollow added"}
        if self._renders(bot, page) and "nofollow" not in self._rules(bot, page, live=True):
            sorts |= {"scripted", "nofollow lifted"}
            if not self.forbidding_line(bot, f"/api{path}"):
                sorts.add("data")
        return [target for target, sort in page.links.items() if sort in sorts]

    def _renders(self, bot, page):
        return RUNS_SCRIPTS[bot] and not (bot == "googlebot" and "noindex" in self._rules(bot, page, live=False))

    def _rules(self, bot, page, live):
        return {rule for agent, rule in page.served_rules + page.scripted_rules * live if agent in ("robots", bot)}

    def _closure(self, links_of):
        reached = {"/", *self.sitemap}
        while more := {target for path in reached for target in links_of(path)} - reached:
            reached |= more
        return reached

    def _random_page(self, path, paths):
        pick = self._pick
        others = [other for other in paths if other != path]
        if path != "/" and pick.random() < 0.1:
            target = pick.choice(paths[: paths.index(path)])
            return Spec({target: "redirect"}, redirect_to=target)
        links = {target: pick.choice(LINK_SORTS) for target in pick.sample(others, 6 if path == "/" else 3)}
        page = Spec(links, pick.choice(("served", "served", "scripted")))
        if "data" in links.values():
            page.links |= {target: "data" for target, sort in links.items() if sort in ("scripted", "nofollow lifted")}
            page.text = page.text.replace("scripted", "data")
        for rules in (page.served_rules, page.scripted_rules):
            if pick.random() < 0.15:
                agent = pick.choice(["robots", "robots", *RUNS_SCRIPTS])
                rules.append((agent, pick.choice(("noindex", "noindex", "nofollow"))))
        return page
