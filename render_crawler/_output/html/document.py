"""Puts the report together. Its summary is plain HTML, so that it shows in a mail preview too."""

import jinja2
from markupsafe import Markup

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.bots.shut_out import ShutOut
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.dates import date_of_last_page
from render_crawler._analysis.wording import counted
from render_crawler._model.version import __version__
from render_crawler._output.bots.wording import describe_shut_out, named
from render_crawler._output.escaping import one_line
from render_crawler._output.html import assets
from render_crawler._output.html.data import screenshots
from render_crawler._output.html.data.blocks import data_blocks
from render_crawler._output.html.data.findings import notes_on_shortened_findings
from render_crawler._output.html.listed_findings import ListedFindings
from render_crawler._output.html.page_filters import PageFilters
from render_crawler._output.html.readable_urls import HOME_PATH, readable_url, with_readable_urls
from render_crawler._output.html.routes import route
from render_crawler._output.html.summary.findings import in_a_sentence
from render_crawler._output.html.summary.parts import summary_parts

# Every report has this near its start.
REPORT_SIGNATURE = b'<meta name="generator" content="render-crawl'


def report_html(analysis: Analysis) -> str:
    index = analysis.index
    findings = ListedFindings(analysis)
    filters = PageFilters(index)
    # The summary comes before the data, since it adds to the filters.
    summary = summary_parts(analysis, findings, filters)
    blocks = data_blocks(analysis, findings, analysis.bot_results, filters)
    script = assets.script()
    template = _environment().get_template("report.html.jinja")
    return template.render(
        summary,
        version=__version__,
        site=summary["home_title"] if index.has_temporary_urls else _host_of_site(index),
        style=assets.style(),
        script=script,
        script_hash=assets.policy_hash(script),
        blocks=blocks,
        shortened_findings_notes=notes_on_shortened_findings(findings),
        screenshot_limits=(screenshots.MOST_MEGABYTES_EACH, screenshots.MOST_MEGABYTES_IN_ALL),
    )


def shut_out_html(shut_out: ShutOut, index: CrawlIndex) -> str:
    template = _environment().get_template("shut-out.html.jinja")
    return template.render(
        shut_out=shut_out,
        headline=describe_shut_out(shut_out, index),
        version=__version__,
        site=_host_of_site(index),
        date=date_of_last_page(index),
        style=assets.style(),
    )


def _host_of_site(index: CrawlIndex) -> str:
    _scheme, _, host = readable_url(index.origin).partition("://")
    return host


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(assets.PACKAGE, "templates"),
        autoescape=True,
        finalize=_without_control_characters,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals |= {"route": route, "HOME_PATH": HOME_PATH}
    environment.filters |= {
        "counted": counted,
        "in_a_sentence": in_a_sentence,
        "named": named,
        "percent_of": _percent_of,
        "readable_url": readable_url,
        "thousands": "{:,}".format,
        "with_readable_urls": with_readable_urls,
    }
    return environment


def _without_control_characters(value: object) -> object:
    """Applies to each value that a template prints, since autoescaping lets these characters through."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return one_line(value)
    return value


def _percent_of(count: int, total: int) -> str:
    return f"{100 * count / total:.2f}%"
