"""What tables.js shows. Rows are arrays, since field names would be most of a large report."""

from render_crawler._analysis.checks.kinds import KINDS
from render_crawler._analysis.checks.script_effects import changed_fields
from render_crawler._analysis.reach import CLASSES
from render_crawler._model.records import Facts
from render_crawler._output.advice import REACH_LABELS, Briefing
from render_crawler._output.html.sections import Section

MOST_PAGES, MOST_FINDINGS_OF_A_KIND = 50_000, 10_000
_MOST_SOURCES = 8


class TableData:
    def __init__(self, briefing: Briefing, sections: list[Section]) -> None:
        self._briefing, self._survey = briefing, briefing.analysis.survey
        self._section_of = {node: number for number, section in enumerate(sections) for node in section.nodes}
        groups = briefing.analysis.findings_by_kind
        self.content = {
            "origin": self._survey.origin,
            "reaches": [(name, REACH_LABELS[name]) for name in CLASSES],
            "kinds": [(name, KINDS[name].label, KINDS[name].severity) for name in groups],
            "sections": [section.name for section in sections],
            "pages": [self._page(node) for node in self._listed_pages()],
            "findings": [
                (number, self._survey.short(finding.url), briefing.describe(finding, _MOST_SOURCES))
                for number, findings in enumerate(groups.values())
                for finding in findings[:MOST_FINDINGS_OF_A_KIND]
            ],
        }

    @property
    def pages_cut(self) -> list[str]:
        total = len(self._survey.ok)
        note = (
            f"This table is shortened to {MOST_PAGES:,} of {total:,} pages, the hard-to-reach ones first. "
            "'render-crawl export' lists them all."
        )
        return [note] if total > MOST_PAGES else []

    @property
    def findings_cut(self) -> list[str]:
        return [
            f"This table is shortened to {MOST_FINDINGS_OF_A_KIND:,} of {len(findings):,} findings of the kind "
            f"\"{KINDS[name].label}\". 'render-crawl compare --kind {name}' lists them all."
            for name, findings in self._briefing.analysis.findings_by_kind.items()
            if len(findings) > MOST_FINDINGS_OF_A_KIND
        ]

    def _listed_pages(self) -> list[int]:
        """Nearest to the start first."""
        survey, walk = self._survey, self._survey.reach.by_any_means
        nodes = [node for node in walk.order if node in survey.ok] + [node for node in survey.ok if node not in walk]
        kept = set(sorted(nodes, key=lambda node: survey.reach.class_of(node) == "static")[:MOST_PAGES])
        return [node for node in nodes if node in kept]

    def _page(self, node: int) -> tuple[object, ...]:
        survey, page, links = self._survey, self._survey.ok[node], self._survey.links[node]
        walk = survey.reach.easiest_walk(node)
        parent = walk.parent(node) if walk else None
        served_links, live_links = links.both + links.static_only + links.unverified, links.both + links.js_only
        served, live = _reading(page.served, served_links), _reading(page.live, live_links)
        return (
            survey.short(page.url),
            CLASSES.index(survey.reach.class_of(node)),
            survey.reach.by_any_means.depth(node),
            self._section_of[node],
            None if parent is None else survey.short(survey.graph.urls[parent]),
            served,
            "same" if live and live == served else live,
            changed_fields(page.served, page.live, survey) if page.served and page.live else (),
        )


def _reading(facts: Facts | None, links: int) -> tuple[object, ...] | None:
    if facts is None:
        return None
    return (facts.title, facts.description, facts.h1, facts.canonical, facts.robots, facts.words, links)
