"""A fetched document: the server's answer, and what a client without JavaScript makes of it."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from render_crawler._extract.script_changes import Content
from render_crawler._http.response import Response
from render_crawler._model.loading import Job, Snapshot
from render_crawler._model.records import Link
from render_crawler._policy.sources import Answer


@dataclass(frozen=True)
class Document:
    response: Response
    # The page as a client without JavaScript sees it.
    snapshot: Snapshot
    # Only with --save or --extract.
    html: str = ""
    # What a browser takes it for, which the headers may leave open.
    media_type: str = "text/html"
    # By the name that a browser knows.
    encoding: str = "utf-8"
    # The served links, by target.
    links: dict[str, Link] = field(default_factory=dict)
    # For comparing with the live page. None unless it may be rendered.
    content: Content | None = None
    # True if scripts could make it another page than the one served.
    scripted: bool = False
    # Only where content is saved. True if a style sheet may hide some of its text, or a frame may add to it.
    has_styles_or_frames: bool = False
    # For a worker process to parse it, which is not the page's doing.
    seconds_waited: float = 0.0


def headers_by_name(response: Response) -> dict[str, str]:
    """In the form that `extract` takes: plain text by lower-case name, with a line for each value."""
    headers: dict[str, str] = {}
    # This runs for each header of each page, and few need to be joined or cleaned.
    not_plain = set()
    for spelled_name, value in response.headers.items():
        name = spelled_name.lower()
        if name in headers or not value.isascii():
            not_plain.add(name)
        headers[name] = value
    for name in not_plain:
        headers[name] = response.header(name, separator="\n")
    return headers


def answer_of(response: Response) -> Answer:
    return Answer(response.status, headers_by_name(response), response.body)


def snapshot_without_tab(document: Document, job: Job) -> Snapshot:
    if document.html and not job.verify_only:
        return replace(document.snapshot, source=document.html)
    return document.snapshot
