"""The answers of `get_page` and `inspect_page`."""

from typing import Literal

from render_crawler._engine.inspection.inspect_page import inspect_page
from render_crawler._engine.one_page import NotHtmlError, open_one_page
from render_crawler._engine.reading.read_page import read_opened_page
from render_crawler._engine.reading.text_file import is_text, read_text_file
from render_crawler._engine.single_run import Service
from render_crawler._mcp.addresses import request_for
from render_crawler._mcp.option_names import note_lines
from render_crawler._mcp.parts import Answer
from render_crawler._model.enums import SaveKind
from render_crawler._model.errors import InputError
from render_crawler._model.records import Link
from render_crawler._output.inspection import inspection_lines

PageFormat = Literal["markdown", "links", "html"]

_SAVE_KINDS = {"markdown": SaveKind.MARKDOWN, "html": SaveKind.HTML}


async def page_answer(
    url: str, page_format: PageFormat, content: str | None, wait_for: str | None, service: Service
) -> Answer:
    kind = _SAVE_KINDS.get(page_format)
    if content and kind is not SaveKind.MARKDOWN:
        raise InputError(f"`content` picks a part of the Markdown, and does not apply to {page_format}. Leave it out.")
    request = await request_for(url, {"save": kind, "content": content, "wait_for": wait_for}, service)
    notices: list[str] = []
    async with open_one_page(request, None, notices.append, service) as one_page:
        try:
            page = await read_opened_page(one_page)
        except NotHtmlError as error:
            if not is_text(error.record.content_type):
                raise
            file = await read_text_file(error.job, one_page.run)
            return Answer(file.text, [f"URL: {error.record.url}", *note_lines([*file.warnings, *notices])])
    record = page.record
    heading = [f"URL: {record.final_url or record.url}"]
    if record.title:
        heading.append(f"Title: {record.title}")
    heading += note_lines([*page.warnings, *notices])
    if kind:
        return Answer(record.content[kind], heading, is_markdown=kind is SaveKind.MARKDOWN)
    return Answer("\n".join(map(_link_line, record.links)) or "The page has no links.", heading)


async def inspection_answer(url: str, wait_for: str | None, service: Service) -> Answer:
    request = await request_for(url, {"wait_for": wait_for}, service)
    inspection = await inspect_page(request, None, _ignore_notice, service)
    return Answer("\n".join(inspection_lines(inspection)))


def _link_line(link: Link) -> str:
    marks = [link.url, f'"{link.text}"' if link.text else ""]
    if link.rendered is False:
        marks.append("(removed by JavaScript)")
    if link.unsafe:
        marks.append("(may sign out or change something)")
    return "  ".join(filter(None, marks))


def _ignore_notice(text: str) -> None:
    """An inspection's notices tell of its progress, and its result has notes of its own."""
