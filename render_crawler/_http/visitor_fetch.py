"""Fetches a page's document with the cookies of the visitor that its job describes."""

from typing import TypeVar

from msgspec.structs import replace

from render_crawler._http.cookies import CookieJar
from render_crawler._http.document import Document
from render_crawler._http.document_fetcher import DocumentFetcher
from render_crawler._model.cookie import Cookie
from render_crawler._model.loading import Failure, Job, Snapshot
from render_crawler._model.visitor_state import VisitorState

Result = TypeVar("Result", bound=Snapshot | Failure)


async def fetch_as_visitor(documents: DocumentFetcher, job: Job) -> tuple[Document | Failure, VisitorState]:
    """Also gives the visitor's state after the answer."""
    jar = CookieJar(job.state.cookies)
    cookies_before = jar.all()
    document = await documents.fetch(job, jar)
    return document, state_with_cookies(job.state, cookies_before, jar)


def state_with_cookies(state: VisitorState, cookies_before: list[Cookie], jar: CookieJar) -> VisitorState:
    """The very same state if the jar has not changed."""
    cookies_after = jar.all()
    return state if cookies_after == cookies_before else replace(state, cookies=tuple(cookies_after))


def with_state_after(result: Result, job: Job, state: VisitorState) -> Result:
    """Gives a result the state after the document's answer, unless it has a later one."""
    if result.state_after is not None or state is job.state:
        return result
    return replace(result, state_after=state)
