"""The findings as a table, with a row for each place to edit."""

from collections.abc import Iterator

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.places import Place
from render_crawler._output.export.table import Row, Table


def findings_table(analysis: Analysis) -> Table:
    return Table(
        _rows(analysis),
        text_columns="kind severity url detail source".split(),
        csv_columns="kind severity url detail source link_text cause href".split(),
    )


def _rows(analysis: Analysis) -> Iterator[Row]:
    for finding, places in zip(analysis.findings, analysis.places.of_all(analysis.findings), strict=True):
        for place in [places[source] for source in finding.sources] or [Place(source="")]:
            cells = {
                "kind": finding.kind,
                "severity": finding.severity,
                "url": finding.url,
                "detail": finding.detail,
                "source": place.source or None,
                "link_text": place.text or None,
                "cause": finding.cause,
                "href": place.href or None,
            }
            yield Row(cells, json_value=cells)
