"""Turns an old record back into a snapshot, and compares it with a real load."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from render_crawler._engine.previous.old_log import OldLog
from render_crawler._extract.facts import apart_from_layout
from render_crawler._extract.reported_urls import reported_url
from render_crawler._model.audit import Audit
from render_crawler._model.enums import CheckKind, LoadedBy, Via
from render_crawler._model.loading import Dependency, DependencyKind, Reused, Snapshot
from render_crawler._model.options import PICTURE_KINDS, TEXT_KINDS, Options
from render_crawler._model.records import Link, Page
from render_crawler._model.sources import Source, SourceKind
from render_crawler._policy.sources import request_of, url_of
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import origin_of

_NEEDED_TO_RENDER = (SourceKind.SCRIPT, SourceKind.STYLE, SourceKind.DATA)


def snapshot_of_record(
    page: Page, document: Source, requests: list[Source], files: dict[str, bytes], options: Options
) -> Snapshot:
    """`document` and `requests` are the record's sources as they are today."""
    assert page.sources is not None
    needed = [source for source in requests if source.kind in _NEEDED_TO_RENDER]
    return Snapshot(
        status=page.status or 0,
        content_type=page.content_type,
        is_html=True,
        loaded=LoadedBy.PREVIOUS,
        plain=page.plain,
        final_url=page.final_url,
        detail=page.detail,
        served=page.served,
        live=page.live,
        view_hash=page.view_hash,
        clickables=page.clickables,
        js_errors=page.js_errors,
        audit=_audit_for_today(page.audit, options),
        links=page.links,
        content={kind: file.decode("utf-8-sig", "replace") for kind, file in files.items() if kind in TEXT_KINDS},
        pictures={kind: file for kind, file in files.items() if kind in PICTURE_KINDS},
        data=page.data,
        needed_requests=tuple(url_of(request_of(source), origin_of(page.url)) for source in needed),
        dependencies=tuple(_dependencies_of(page, requests, Identity(options.drop_param, options.keep_param))),
        sources=replace(page.sources, document=document, requests=tuple(requests)),
        reused=Reused(gist_hash=page.gist_hash, nothing_new=page.nothing_new),
    )


def read_saved_files(page: Page, old_log: OldLog, options: Options) -> dict[str, bytes] | None:
    """Those that --save asks for. None if one is missing."""
    files: dict[str, bytes] = {}
    for kind in options.save:
        if kind in page.content:
            files[kind.value] = page.content[kind].encode()
            continue
        content = _read_beside(old_log.path, page.files.get(kind, ""))
        if content is None:
            return None
        files[kind.value] = content if kind in PICTURE_KINDS else old_log.at_todays_origin(content)
    return files


def agrees_with(page: Page, loaded: Snapshot) -> bool:
    """Stricter than for a shortcut of --mode auto: a record may be kept for months, so a changed number counts."""
    return (
        page.status == loaded.status
        and loaded.redirect_to is None
        and page.final_url == loaded.final_url
        and apart_from_layout(page.live or page.served) == apart_from_layout(loaded.live or loaded.served)
        and all(page.data.get(name) == value for name, value in loaded.data.items())
        and not loaded.data_errors
        and _apart_from_clicks(page.links) == _apart_from_clicks(loaded.links)
    )


def _dependencies_of(page: Page, requests: list[Source], identity: Identity) -> Iterator[Dependency]:
    """What a request means for the page is known only if it was forbidden to a bot before."""
    mattered = {request.url: request for request in page.audit.forbidden_to_bots}
    if not any(request.stops_scripts for request in mattered.values()):
        yield Dependency("", DependencyKind.INLINE_SCRIPT)
    was_any_forbidden = bool(mattered or page.audit.blocked_for_google)
    for source in requests:
        if source.kind in (SourceKind.SCRIPT, SourceKind.DATA):
            url = url_of(request_of(source), origin_of(page.url))
            dependency = Dependency(url, DependencyKind(source.kind))
            reported = reported_url(url, identity) if was_any_forbidden else url
            if old := mattered.get(reported):
                yield replace(dependency, holds_text=old.holds_text, holds_links=old.holds_links)
            else:
                yield replace(dependency, may_be_a_widget=reported in page.audit.blocked_for_google)


def _read_beside(log_path: Path, name: str) -> bytes | None:
    """A log may come from elsewhere, and must not have us copy any file that it names."""
    try:
        file = (log_path.parent / name).resolve()
        is_saved_file = file.parent.suffix == ".files" and file.parent.parent == log_path.parent.resolve()
        return file.read_bytes() if is_saved_file and file.is_file() else None
    except (OSError, ValueError, RuntimeError):
        return None


def _audit_for_today(audit: Audit, options: Options) -> Audit:
    """Today's robots.txt is applied to it later."""
    audit = replace(audit, line_against_google="", blocked_for_google={}, forbidden_to_bots=())
    if CheckKind.ASSETS not in options.check_kinds:
        audit = replace(audit, assets=())
    if CheckKind.ANCHORS not in options.check_kinds:
        audit = replace(audit, anchors=(), anchor_links=())
    return audit


def _apart_from_clicks(links: list[Link]) -> set[str]:
    """Which controls are tried on a page depends on the pages before it."""
    return {link.url for link in links if link.via != Via.CLICK}
