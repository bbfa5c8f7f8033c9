"""Puts the script's data into the file. js/blocks.js takes it out.

Most rows are arrays, since field names would be most of a large report. js/data.js reads them by position, so that file
and the ones in this folder change together.
"""

import base64
import gzip
from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.bots.results import BotResult
from render_crawler._model.bots import Bot
from render_crawler._output.escaping import as_json
from render_crawler._output.html.data.addresses import addresses_block
from render_crawler._output.html.data.bot_answers import BotAnswers
from render_crawler._output.html.data.details import details_block
from render_crawler._output.html.data.findings import findings_block
from render_crawler._output.html.data.numbering import Numbering
from render_crawler._output.html.data.screenshots import embedded_screenshots
from render_crawler._output.html.listed_findings import ListedFindings
from render_crawler._output.html.page_filters import PageFilters

# A small report stays text, in which grep finds an address or a title.
LONGEST_PLAIN_JSON = 500_000
_GZIP_LEVEL = 5


class Block(NamedTuple):
    """A script element that holds data. The script reads each only when a view needs it."""

    name: str
    media_type: str
    content: Markup


def data_blocks(
    analysis: Analysis, findings: ListedFindings, bot_results: Mapping[Bot, BotResult], filters: PageFilters
) -> list[Block]:
    index = analysis.index
    # An address has the number of its node. Findings add those that are no nodes, such as missing images.
    numbers = Numbering(index.graph.nodes)
    bots = BotAnswers(index, bot_results)
    screenshots = embedded_screenshots(index)
    return [
        _json_block("findings", findings_block(findings, analysis, numbers)),
        _json_block("details", details_block(index, bot_results)),
        _json_block("addresses", addresses_block(list(numbers), findings, filters, bots, index)),
        *(Block(f"screenshot-{node}", "image/png", _in_base64(png)) for node, png in screenshots),
    ]


def _json_block(name: str, value: object) -> Block:
    text = as_json(value)
    if len(text) > LONGEST_PLAIN_JSON:
        # Without a time in its header, the same log always gives the same file.
        return Block(name, "application/gzip", _in_base64(gzip.compress(text.encode(), _GZIP_LEVEL, mtime=0)))
    # Without a "<", nothing in the data can end its script element.
    return Block(name, "application/json", Markup(text.replace("<", "\\u003c")))


def _in_base64(content: bytes) -> Markup:
    return Markup(base64.b64encode(content).decode())
