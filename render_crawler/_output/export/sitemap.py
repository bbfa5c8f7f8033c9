"""The pages that a search engine should index, as sitemap files."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from render_crawler._analysis.checks.script_effects import canonical_of, robots_rules
from render_crawler._analysis.checks.soft_404 import find_soft_404s
from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._model.errors import InputError
from render_crawler._model.limits import SITEMAP_BYTES, SITEMAP_URLS
from render_crawler._model.records import Page
from render_crawler._output.escaping import as_markup
from render_crawler._urls.parts import folder_of, is_hash_route, origin_of

_HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'
_ROOM_FOR_ENTRIES = SITEMAP_BYTES - 2 * len(_HEAD)
_LONGEST_URL = 2047
_SCHEMA_DATE = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d))?")


class Sitemap:
    def __init__(self, log: Path) -> None:
        self._survey = survey = CrawlIndex.with_pages(log)
        soft_404s = {finding.url for finding in find_soft_404s(survey)}
        self._left_out: Counter[str] = Counter()
        entries = []
        for node, page in survey.ok.items():
            if objection := self._objection(page, soft_404s):
                self._left_out[objection] += 1
            else:
                entries.append(_entry("url", page.url, survey.lastmod.get(node)))
        self._parts = list(_split(entries))

    def files(self, output: Path | None) -> dict[Path | None, Iterator[str]]:
        """The text for each file. Past the protocol's limits, `output` is an index of parts beside it."""
        if len(self._parts) == 1:
            return {output: _document("urlset", self._parts[0])}
        if output is None:
            raise InputError(
                f"One sitemap holds {SITEMAP_URLS:,} URLs or {SITEMAP_BYTES >> 20} MB, so this site needs several "
                "files and an index. Name the index with -o, such as -o sitemap.xml."
            )
        parts = {output.with_stem(f"{output.stem}-{number}"): part for number, part in enumerate(self._parts, 1)}
        folder = (
            folder_of(self._survey.start_url) if self._survey.options.get("base_url") else f"{self._survey.origin}/"
        )
        index = [_entry("sitemap", folder + quote(path.name)) for path in parts]
        files: dict[Path | None, Iterator[str]] = {path: _document("urlset", part) for path, part in parts.items()}
        return files | {output: _document("sitemapindex", index)}

    def notices(self) -> list[str]:
        notices, coverage = [], Coverage(self._survey)
        if self._left_out:
            reasons = ", ".join(f"{number:,} {reason}" for reason, number in self._left_out.most_common())
            notices.append(f"Pages left out of the sitemap: {reasons}.")
        if not self._parts[0]:
            notices.append("The sitemap is empty. For a build folder, crawl with --base-url to get its public URLs.")
        if not coverage.complete:
            notices.append(f"The crawl is incomplete ({coverage.shortfall}), so the sitemap may lack pages.")
        return notices

    def _objection(self, page: Page, soft_404s: Collection[str]) -> str | None:
        survey, canonical = self._survey, canonical_of(shown_facts(page), self._survey)
        rules = [rule for facts in (page.served, page.live) if facts for rule in robots_rules(facts)]
        rewritten = page.final_url and not is_hash_route(page.final_url) and survey.page_at(page.final_url)
        objections = {
            "hash route": is_hash_route(page.url),
            # A rule in X-Robots-Tag may be addressed to one crawler, as in "googlebot: noindex".
            "noindex": any(rule.rpartition(":")[2] == "noindex" for rule in rules),
            "not canonical": canonical != page.url if canonical else rewritten,
            "not found": page.status == 404 or page.url in soft_404s,
            "on another site": origin_of(page.url) not in survey.own_origins,
            "too long": len(page.url) > _LONGEST_URL,
        }
        return next((objection for objection, holds in objections.items() if holds), None)


def _entry(tag: str, url: str, lastmod: str | None = None) -> str:
    # Browsers leave characters such as | and ^ in a URL, but the schema wants them escaped.
    location = as_markup(quote(url, safe="%/:?@!$&'()*+,;=[]"))
    date = _SCHEMA_DATE.match(lastmod or "")
    return f"  <{tag}><loc>{location}</loc>{f'<lastmod>{date[0]}</lastmod>' if date else ''}</{tag}>\n"


def _split(entries: Iterable[str]) -> Iterator[list[str]]:
    part: list[str] = []
    size = 0
    for entry in entries:
        if len(part) == SITEMAP_URLS or size + len(entry) > _ROOM_FOR_ENTRIES:
            yield part
            part, size = [], 0
        part.append(entry)
        size += len(entry)
    yield part


def _document(root: str, entries: list[str]) -> Iterator[str]:
    yield _HEAD.format(root=root)
    yield from entries
    yield f"</{root}>\n"
