"""The commands that read a log. Each imports its part of the reports when it runs, to keep start-up quick."""

from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from render_crawler._cli.output import destination, opening_of, write, write_lines
from render_crawler._cli.terminal import show, tell
from render_crawler._model.errors import InputError


class Listing(StrEnum):
    PAGES = "pages"
    QUEUED = "queued"
    SKIPPED = "skipped"
    LINKS = "links"


class Format(StrEnum):
    TEXT = "text"
    CSV = "csv"
    JSONL = "jsonl"
    SITEMAP = "sitemap"


_FORMATS_BY_SUFFIX = {".csv": Format.CSV, ".jsonl": Format.JSONL, ".xml": Format.SITEMAP}

LogFile = Annotated[Path, typer.Argument(metavar="LOG", help="The log of a crawl.", show_default=False)]
JsonSwitch = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def status(log: LogFile, json: JsonSwitch = False) -> None:
    """Count a crawl's pages, errors and waiting URLs. Works while the crawl runs."""
    from render_crawler._output.escaping import as_json
    from render_crawler._output.status import read_status

    found = read_status(log)
    show(as_json(found.counts()) if json else "\n".join(found.lines()))


def compare(
    log: LogFile,
    json: JsonSwitch = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown, such as for a job summary.")] = False,
    kind: Annotated[
        list[str] | None, typer.Option(metavar="KIND,...", help="List every finding of these kinds, and no others.")
    ] = None,
    fail_on: Annotated[
        list[str] | None, typer.Option(metavar="KIND,...", help="Exit with 3 if there are findings of these kinds.")
    ] = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="OLD_LOG", help="Leave out the findings that this log has too.")
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the findings as JUnit XML.")] = None,
    allow_incomplete: Annotated[
        bool, typer.Option("--allow-incomplete", help="Let --fail-on pass though the crawl left pages unread.")
    ] = False,
) -> None:
    """Say what JavaScript hides, which links to fix first, and what else is wrong."""
    from render_crawler._analysis.analysis import Analysis
    from render_crawler._analysis.checks.kinds import parse_kinds
    from render_crawler._analysis.gate import Gate
    from render_crawler._output.advice import Briefing
    from render_crawler._output.escaping import as_json
    from render_crawler._output.formats.junit import junit_xml
    from render_crawler._output.formats.markdown import summary
    from render_crawler._output.formats.text import listing, overview

    if json and markdown:
        raise InputError("--json and --markdown contradict each other. Drop one of the two.")
    listed, gated = parse_kinds(kind or (), "--kind"), parse_kinds(fail_on or (), "--fail-on")
    if junit and destination(junit, "--junit", log, baseline) is None:
        raise InputError("--junit cannot share stdout with the comparison. Give it the name of a file.")
    analysis = Analysis(log, baseline)
    briefing, gate = Briefing(analysis), Gate(analysis, gated, allow_incomplete) if gated else None
    if junit:
        write([junit_xml(briefing, gate)], junit)
    if json:
        lines = [as_json(analysis.comparison(listed))]
        for caveat in briefing.caveats():
            tell(caveat)
    elif markdown:
        lines = summary(briefing, gate, listed)
    else:
        lines = listing(briefing, listed) if listed else overview(briefing)
    write_lines(lines)
    if gate:
        tell("\n".join(["", gate.verdict(), *gate.evidence()]))
        raise typer.Exit(gate.exit_code)


def report(
    log: LogFile,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: the log's name, with .html.")
    ] = None,
) -> None:
    """Write the comparison as one HTML file that works offline."""
    from render_crawler._analysis.analysis import Analysis
    from render_crawler._output.advice import Briefing
    from render_crawler._output.html.document import SIGNATURE, report_html

    path = destination(output or log.parent / f"{log.stem}.html", "-o", log)
    if output is None and path and (opening := opening_of(path)) and SIGNATURE not in opening:
        raise InputError(f"{path} exists and is not a report, so it was left alone. Name a file with -o.")
    briefing = Briefing(Analysis(log))
    write([report_html(briefing)], path)
    if path:
        tell("\n".join([briefing.verdict(), *briefing.caveats(), f"Wrote {path}; open it in a browser."]))


def why(
    log: LogFile,
    url: Annotated[str, typer.Argument(metavar="URL", help="A URL, or a path on the site.", show_default=False)],
) -> None:
    """Show the chain of links that led to a URL, or the rule that refused it."""
    from render_crawler._output.why import explain

    write_lines(explain(log, url))


def export(
    log: LogFile,
    what: Annotated[Listing, typer.Option(metavar="WHAT", help="pages, queued, skipped or links.")] = Listing.PAGES,
    form: Annotated[
        Format | None,
        typer.Option(
            "--format", metavar="FORMAT", help="text, csv, jsonl or sitemap. Default: by -o's ending, or text."
        ),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: stdout.")] = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="OLD_LOG", help="List the pages added, changed and removed since this log.")
    ] = None,
) -> None:
    """List a crawl's pages, queue, skips or links as text, CSV, JSONL or a sitemap."""
    from render_crawler._output.export.changes import changes_between
    from render_crawler._output.export.tables import table_of

    path = destination(output, "-o", log, baseline)
    form = form or _FORMATS_BY_SUFFIX.get(path.suffix.lower() if path else "", Format.TEXT)
    if what != Listing.PAGES and (baseline or form == Format.SITEMAP):
        raise InputError(f"{'--baseline' if baseline else 'A sitemap'} lists pages only. Drop --what {what}.")
    if form == Format.SITEMAP:
        if baseline:
            raise InputError("A sitemap cannot list changes. Drop --baseline, or choose another --format.")
        notices = _write_sitemap(log, path)
    else:
        table, notices = changes_between(baseline, log) if baseline else (table_of(log, what), [])
        write({Format.TEXT: table.as_text, Format.CSV: table.as_csv, Format.JSONL: table.as_jsonl}[form](), path)
    for notice in notices:
        tell(notice)


def _write_sitemap(log: Path, path: Path | None) -> list[str]:
    from render_crawler._output.export.sitemap import Sitemap

    sitemap = Sitemap(log)
    files = {destination(name, "-o", log): pieces for name, pieces in sitemap.files(path).items()}
    for name, pieces in files.items():
        write(pieces, name)
    split = [f"{path} is an index of {len(files) - 1} files beside it; publish them together at the site's root."]
    return sitemap.notices() + (split if len(files) > 1 else [])


LOG_COMMANDS: list[Callable[..., None]] = [status, compare, report, why, export]
