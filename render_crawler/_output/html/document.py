"""Puts the report together. All but the two long tables is plain HTML, so it shows in a mail preview too."""

import base64
import hashlib
from importlib.resources import files
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.check import Severity
from render_crawler._analysis.check_registry import all_checks, run_checks
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.items import Heading, group_findings, worst_severity
from render_crawler._analysis.reach import ReachClass
from render_crawler._model.version import __version__
from render_crawler._output.advice import advise
from render_crawler._output.escaping import as_json, one_line
from render_crawler._output.finding_wording import ItemWording, describe_item
from render_crawler._output.html.charts import depth_chart, site_picture
from render_crawler._output.html.sections import sections_of
from render_crawler._output.html.table_data import notes_on_shortened_findings, notes_on_shortened_pages, table_data
from render_crawler._output.sentences import caveats, findings_heading, link_summary, reach_labels, verdict

# Every report has this near its start.
REPORT_SIGNATURE = b'<meta name="generator" content="render-crawl'
_MOST_STEPS = 6
_MOST_ITEMS_OF_ADVICE = 50


class _AdviceSection(NamedTuple):
    heading: Heading
    shown_items: list[ItemWording]


def report_html(analysis: Analysis) -> str:
    index = analysis.index
    sections = sections_of(index)
    script = _asset("tables.js")
    _, _, site = index.origin.partition("://")
    template = _environment().get_template("report.html.jinja")
    return template.render(
        version=__version__,
        style=_asset("report.css"),
        script=script,
        script_hash=_policy_hash(script),
        data=_json_in_script(table_data(analysis, sections)),
        site=site,
        start_url=index.start_url,
        home_title=_home_title(index),
        date=_date_of_last_page(index),
        verdict=verdict(analysis),
        caveats=caveats(analysis),
        page_count=analysis.counts.total,
        reach_counts=_shown_reach_counts(analysis),
        reach_labels=reach_labels(analysis),
        link_summary=link_summary(analysis),
        all_advice=advise(analysis, _MOST_STEPS),
        picture=site_picture(index, sections),
        depths=depth_chart(index),
        findings_heading=findings_heading(analysis),
        findings_by_kind=analysis.findings_by_kind,
        severities={kind: worst_severity(findings) for kind, findings in analysis.findings_by_kind.items()},
        advice_sections=_advice_sections(analysis),
        checks=all_checks(),
        unjudged_notes=_notes_on_unjudged_kinds(analysis),
        shortened_findings_notes=notes_on_shortened_findings(analysis),
        shortened_pages_notes=notes_on_shortened_pages(index),
    )


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        finalize=_without_control_characters,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["thousands"] = "{:,}".format
    environment.filters["percent_of"] = _percent_of
    return environment


def _without_control_characters(value: object) -> object:
    """Applies to each value that the template prints, since autoescaping lets these characters through."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return one_line(value)
    return value


def _percent_of(count: int, total: int) -> str:
    return f"{100 * count / total:.2f}%"


def _asset(name: str) -> Markup:
    return Markup(files(__package__).joinpath(name).read_text(encoding="utf-8"))


def _policy_hash(script: str) -> str:
    """By this hash the report's Content-Security-Policy allows its own script and no other."""
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _json_in_script(value: object) -> Markup:
    # Without a "<", nothing in the data can end its script element.
    return Markup(as_json(value).replace("<", "\\u003c"))


def _home_title(index: CrawlIndex) -> str:
    home = next(index.nearest_ok_pages(), None)
    return home.title if home and home.title else index.origin


def _date_of_last_page(index: CrawlIndex) -> str:
    last_time = max(page.time for page in index.ok_pages.values())
    date, _, _ = last_time.partition("T")
    return date


def _shown_reach_counts(analysis: Analysis) -> dict[ReachClass, int]:
    """A class is shown at zero only if the crawl looked for it."""
    looked_for = {ReachClass.STATIC}
    if analysis.index.ran_scripts:
        looked_for.add(ReachClass.RENDER)
    counts = analysis.counts.by_reach
    return {reach_class: count for reach_class, count in counts.items() if count or reach_class in looked_for}


def _advice_sections(analysis: Analysis) -> list[_AdviceSection]:
    checks = [check for check in all_checks().values() if check.severity == Severity.ADVICE]
    return [
        _AdviceSection(heading, [describe_item(item, analysis) for item in heading.items[:_MOST_ITEMS_OF_ADVICE]])
        for heading in group_findings(run_checks(analysis.index, checks))
    ]


def _notes_on_unjudged_kinds(analysis: Analysis) -> list[str]:
    labels_by_reason: dict[str, list[str]] = {}
    for kind, reason in analysis.not_checked.items():
        labels_by_reason.setdefault(reason, []).append(all_checks()[kind].label.lower())
    return [f"Not checked: {', '.join(labels)} ({reason})." for reason, labels in labels_by_reason.items()]
