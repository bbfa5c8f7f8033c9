"""The commands that read a log. Each imports its part of the reports when it runs, to keep start-up quick."""

from pathlib import Path
from typing import Annotated

import typer

from render_crawler._cli.output import checked_destination, first_bytes, write, write_lines
from render_crawler._cli.terminal import show, tell
from render_crawler._model.errors import InputError
from render_crawler._model.system_text import as_unicode
from render_crawler._output.escaping import as_json
from render_crawler._output.export.choices import FORMATS_BY_SUFFIX, UNWRITTEN_SUFFIXES, Format, Listing

LogFile = Annotated[Path, typer.Argument(metavar="LOG", help="The log of a crawl.", show_default=False)]
JsonSwitch = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def status(log: LogFile, json: JsonSwitch = False) -> None:
    """Count pages, errors and waiting URLs, also while the crawl runs."""
    from render_crawler._output.status import read_status

    crawl_status = read_status(log)
    if json:
        show(as_json(crawl_status.counts()))
    else:
        show("\n".join(crawl_status.lines()))


def compare(
    log: LogFile,
    json: JsonSwitch = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown, such as for a job summary.")] = False,
    kind: Annotated[
        list[str] | None, typer.Option(metavar="KIND,...", help="List every finding of these kinds, and no others.")
    ] = None,
    with_advice: Annotated[bool, typer.Option("--all", help="Also list advice, such as on titles.")] = False,
    fail_on: Annotated[
        list[str] | None, typer.Option(metavar="KIND,...", help="Exit with 3 if there are findings of these kinds.")
    ] = None,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="OLD_LOG", help="Leave out the findings that this log has too, and find lost pages."),
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the findings as JUnit XML.")] = None,
    allow_incomplete: Annotated[
        bool, typer.Option("--allow-incomplete", help="Let --fail-on pass though the crawl left pages unread.")
    ] = False,
) -> None:
    """Say what JavaScript hides and what to fix first. Can fail a CI job."""
    from render_crawler._analysis.analysis import Analysis
    from render_crawler._analysis.check_registry import all_checks, parse_kinds
    from render_crawler._analysis.gate import Gate
    from render_crawler._output.formats.junit import junit_xml
    from render_crawler._output.formats.markdown import markdown_lines
    from render_crawler._output.formats.text import kind_lines, overview_lines
    from render_crawler._output.sentences import caveats

    if json and markdown:
        raise InputError("--json and --markdown contradict each other. Drop one of the two.")
    listed_kinds = parse_kinds(kind or (), "--kind")
    failing_kinds = parse_kinds(fail_on or (), "--fail-on")
    if junit and checked_destination(junit, "--junit", log, baseline) is None:
        raise InputError("--junit cannot share stdout with the comparison. Give it the name of a file.")

    analysis = Analysis(log, baseline, all_checks() if with_advice else [*listed_kinds, *failing_kinds])
    gate = Gate(analysis, failing_kinds, allow_incomplete) if failing_kinds else None
    if junit:
        write([junit_xml(analysis, gate)], junit)
    if json:
        lines = [as_json(analysis.comparison(listed_kinds))]
        for caveat in caveats(analysis):
            tell(caveat)
    elif markdown:
        lines = markdown_lines(analysis, gate, listed_kinds)
    elif listed_kinds:
        lines = kind_lines(analysis, listed_kinds)
    else:
        lines = overview_lines(analysis)
    write_lines(lines)
    if gate:
        tell("\n".join(["", gate.verdict(), *gate.examples()]))
        raise typer.Exit(gate.result.value)


def bots(log: LogFile, json: JsonSwitch = False) -> None:
    """Say which pages each search and AI crawler can read, and why not the rest."""
    from render_crawler._output.bots.report import BotsReport

    bots_report = BotsReport.of_log(log)
    if not json:
        write_lines(bots_report.lines())
        return
    write_lines([as_json(bots_report.as_data())])
    for caveat in bots_report.caveats():
        tell(caveat)


def report(
    log: LogFile,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: the log's name, with .html.")
    ] = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="OLD_LOG", help="Lead with what is new, fixed and lost since this log.")
    ] = None,
) -> None:
    """Write an HTML report to send to somebody. It works offline."""
    from render_crawler._output.html.document import REPORT_SIGNATURE
    from render_crawler._output.html.report import make_report

    default_path = log.parent / f"{log.stem}.html"
    path = checked_destination(output or default_path, "-o", log, baseline)
    if output is None:
        # The user did not choose this name, so it may be that of a file of their own.
        existing = first_bytes(default_path)
        if existing and REPORT_SIGNATURE not in existing:
            raise InputError(f"{path} exists and is not a report, so it was left alone. Name a file with -o.")
    html, lines = make_report(log, baseline)
    write([html], path)
    if path:
        tell("\n".join([*lines, f"Wrote {path}; open it in a browser."]))


def why(
    log: LogFile,
    url: Annotated[str, typer.Argument(metavar="URL", help="A URL, or a path on the site.", show_default=False)],
) -> None:
    """Say how a URL was reached or why it was not, and which bots miss it."""
    from render_crawler._output.why import explain

    try:
        address = as_unicode(url)
    except ValueError as error:
        raise InputError(f"The URL {error}.") from None
    write_lines(explain(log, address))


def export(
    log: LogFile,
    what: Annotated[
        Listing, typer.Option(metavar="WHAT", help="pages, queued, skipped, links, findings or redirects.")
    ] = Listing.PAGES,
    file_format: Annotated[
        Format | None,
        typer.Option(
            "--format", metavar="FORMAT", help="text, csv, jsonl, sitemap or llms. Default: by -o's ending, or text."
        ),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: stdout.")] = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="OLD_LOG", help="List the pages added, changed and removed since this log.")
    ] = None,
) -> None:
    """Write pages, links, findings or changes as a list, a sitemap or an llms.txt."""
    from render_crawler._cli.exporting import export_llms_txt, export_sitemap, export_table

    path = checked_destination(output, "-o", log, baseline)
    if file_format is None and path and path.name == "llms.txt":
        tell("Without --format, this is a plain list. Add --format llms for the format of llmstxt.org.")
    is_misnamed = file_format is None and path is not None and path.suffix.lower() in UNWRITTEN_SUFFIXES
    file_format = file_format or _format_by_name(path)
    if baseline and what not in (Listing.PAGES, Listing.FINDINGS):
        raise InputError(f"--baseline lists pages or findings only. Drop --what {what}.")
    if file_format not in (Format.SITEMAP, Format.LLMS):
        export_table(log, what, baseline, file_format, path)
        if is_misnamed:
            tell(f"Wrote {path} as plain text with tabs. Use .csv for a spreadsheet, or .jsonl for JSON.")
        return
    subject = "A sitemap" if file_format is Format.SITEMAP else "An llms.txt"
    if what is not Listing.PAGES:
        raise InputError(f"{subject} lists pages only. Drop --what {what}.")
    if baseline:
        raise InputError(f"{subject} cannot list changes. Drop --baseline, or choose another --format.")
    if file_format is Format.SITEMAP:
        export_sitemap(log, path)
    else:
        export_llms_txt(log, path)


def _format_by_name(path: Path | None) -> Format:
    if path is None:
        return Format.TEXT
    return FORMATS_BY_SUFFIX.get(path.suffix.lower(), Format.TEXT)
