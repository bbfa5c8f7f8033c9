"""Gathers the parts of the summary, under the names that the templates use."""

from collections.abc import Mapping
from itertools import chain

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.bots.found_by_sitemap import found_by_sitemap
from render_crawler._analysis.bots.results import BotResult
from render_crawler._analysis.bots.unloaded_urls import refused_urls
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.dates import date_of_last_page
from render_crawler._model.bots import Bot
from render_crawler._output.bots.forbidden_urls import forbidden_url_notices
from render_crawler._output.bots.report import REASON_MEANINGS, REFUSAL_MEANING, describe_total
from render_crawler._output.bots.visibility_warning import visibility_warning
from render_crawler._output.html.listed_findings import ListedFindings, pages_to_edit
from render_crawler._output.html.page_filters import TO_EDIT, Filter, PageFilters
from render_crawler._output.html.routes import Count, route
from render_crawler._output.html.sections import sections_of
from render_crawler._output.html.summary.bots import (
    REASON_LABELS,
    bot_fixes,
    bot_groups,
    missed_by_some_bot,
    sections_worst_for_bots,
    sitemap_urls_kept_from_search,
    why_search_is_kept_out,
)
from render_crawler._output.html.summary.changes import changes_since_baseline
from render_crawler._output.html.summary.charts import depth_chart, site_picture
from render_crawler._output.html.summary.findings import findings_summary, kind_summaries, notes_on_unjudged_kinds
from render_crawler._output.html.summary.first_tasks import first_tasks
from render_crawler._output.html.summary.fixes import fix_lists
from render_crawler._output.html.summary.notes import bot_notes, crawl_notes, unfinished
from render_crawler._output.html.summary.operator_notes import operator_notes
from render_crawler._output.sentences import verdict


def summary_parts(analysis: Analysis, findings: ListedFindings, filters: PageFilters) -> dict[str, object]:
    """Adds to `filters` each list of pages that a count opens."""
    index = analysis.index
    bot_results = analysis.bot_results
    filters.add_list(TO_EDIT, "With findings to fix", pages_to_edit(findings.present, index))
    _add_sections(index, bot_results, filters)
    groups = bot_groups(index, bot_results, filters)
    fixes = fix_lists(analysis, filters)
    fixes_for_bots = bot_fixes(bot_results, filters)
    present = findings_summary(findings.present, index, filters)
    forbidden_entries = sitemap_urls_kept_from_search(index, filters)
    return {
        "home_title": _home_title(index),
        "start_url": None if index.has_temporary_urls else index.start_url,
        "date": date_of_last_page(index),
        "ran_scripts": index.ran_scripts,
        "visibility_warning": visibility_warning(index, bot_results),
        "verdict": verdict(analysis),
        "search_is_kept_out": why_search_is_kept_out(groups, analysis.counts.total, forbidden_entries),
        "forbidden_url_notices": [notice.text for notice in forbidden_url_notices(index)],
        "unfinished": unfinished(analysis, filters),
        "crawl_notes": crawl_notes(analysis, filters),
        "changes": changes_since_baseline(analysis, findings, bot_results, filters),
        "all_pages": Count(analysis.counts.total, route("pages")),
        "found": _counts_of(Filter.FOUND, filters),
        "read": _counts_of(Filter.READ, filters),
        "found_by_sitemap": _pages_found_by_sitemap(analysis, filters),
        "tasks": first_tasks(fixes, list(chain(*fixes_for_bots)), present.kinds, analysis, forbidden_entries),
        "fix_lists": fixes,
        "links": analysis.links,
        "link_pages": _pages_with_changed_links(index, filters),
        "bot_groups": groups,
        "bot_total": describe_total(index),
        "bot_fixes": fixes_for_bots,
        "bot_notes": [notice.text for notice in bot_notes(analysis)],
        "reason_labels": REASON_LABELS,
        "reason_meanings": REASON_MEANINGS,
        "has_refusals": bool(refused_urls(index)),
        "refusal_meaning": REFUSAL_MEANING,
        "sections_for_bots": sections_worst_for_bots(groups, filters),
        "picture": site_picture(filters),
        "depths": depth_chart(index, filters),
        "findings": present,
        "advice_kinds": kind_summaries(findings.advice, index, filters),
        "unjudged_notes": notes_on_unjudged_kinds(analysis),
        "operator_notes": operator_notes(analysis),
    }


def _add_sections(index: CrawlIndex, bot_results: Mapping[Bot, BotResult], filters: PageFilters) -> None:
    not_found = set(filters.nodes(Filter.FOUND, "no"))
    not_read = set(filters.nodes(Filter.READ, "no"))
    to_edit = set(filters.nodes(Filter.LIST, TO_EDIT))
    missed = missed_by_some_bot(bot_results)
    for section in sections_of(index, not_found | not_read, not_found & not_read, missed, to_edit):
        filters.add(Filter.SECTION, section.name, section.label, section.nodes)


def _counts_of(name: Filter, filters: PageFilters) -> dict[str, Count]:
    return {value: filters.count(name, value) for value in filters.choices[name]}


def _pages_found_by_sitemap(analysis: Analysis, filters: PageFilters) -> Count:
    """By any bot that runs no JavaScript."""
    nodes = {node for found in found_by_sitemap(analysis.index, analysis.bot_results).values() for node in found}
    return filters.add_list("found-by-sitemap", "Found without JavaScript only by the sitemap", sorted(nodes))


def _pages_with_changed_links(index: CrawlIndex, filters: PageFilters) -> dict[str, Count]:
    added = [node for node, links in index.links.items() if links.js_only]
    removed = [node for node, links in index.links.items() if links.static_only]
    return {
        "added": filters.add_list("links-added", "JavaScript adds links to them", added),
        "removed": filters.add_list("links-removed", "JavaScript removes links from them", removed),
    }


def _home_title(index: CrawlIndex) -> str:
    home = next(index.nearest_ok_pages(), None)
    if home and home.title:
        return home.title
    return "Untitled" if index.has_temporary_urls else index.origin
