"""Runs every detector over a crawl."""

from collections.abc import Iterator

from render_crawler._analysis.checks.duplicates import find_duplicates
from render_crawler._analysis.checks.kinds import KINDS
from render_crawler._analysis.checks.link_faults import find_link_faults
from render_crawler._analysis.checks.script_effects import find_script_effects
from render_crawler._analysis.checks.soft_404 import find_soft_404s
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.reach import NEEDS_SCRIPTS
from render_crawler._analysis.results import Finding

_SAID_BY_SOFT_404 = ("script_redirect", "redirect_chain")


def find_all(survey: CrawlIndex) -> list[Finding]:
    """The most severe kind first; within a kind, the URLs nearest to a start URL."""
    soft_404s = find_soft_404s(survey)
    missing = {finding.url for finding in soft_404s}
    found = (
        *soft_404s,
        *_find_hard_to_reach(survey),
        *find_link_faults(survey),
        *find_script_effects(survey),
        *find_duplicates(survey, missing),
    )
    findings = [
        finding
        for finding in found
        if (survey.ran_scripts or not KINDS[finding.kind].needs_rendering)
        and not (finding.kind in _SAID_BY_SOFT_404 and finding.url in missing)
    ]
    # The log's own order depends on which page happened to load first.
    severity = {kind: rank for rank, kind in enumerate(KINDS)}
    nearness = {survey.graph.urls[node]: rank for rank, node in enumerate(survey.reach.by_any_means.order)}
    return sorted(findings, key=lambda f: (severity[f.kind], nearness.get(f.url, len(nearness)), f.url))


def _find_hard_to_reach(survey: CrawlIndex) -> Iterator[Finding]:
    for node, page in survey.ok.items():
        reach = survey.reach.class_of(node)
        if reach in NEEDS_SCRIPTS:
            walk = survey.reach.easiest_walk(node)
            parent = walk.parent(node) if walk else None
            sources = () if parent is None else (survey.graph.urls[parent],)
            detail = "needs scripts" if reach == "render" else "needs scrolling or clicking"
            yield Finding("js_only_page", page.url, detail, sources)
        elif reach == "unlinked" and survey.in_sitemap:
            detail = "no chain of links leads here" if survey.ran_scripts else "no served links lead here"
            yield Finding("orphan", page.url, detail)
        if survey.graph.is_route(node):
            yield Finding("hash_route", page.url, "the server never sees what follows the #")
        if page.status == 404:
            yield Finding("served_as_404", page.url, "status 404, but scripts show a real page")
