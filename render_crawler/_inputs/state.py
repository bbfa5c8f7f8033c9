"""The saved browser state of a sign-in, in the format of Playwright's `storage_state`."""

import os
import tempfile
from pathlib import Path
from typing import Any

import msgspec

from render_crawler._inputs.text import read_text
from render_crawler._model.cookie import Cookie
from render_crawler._model.errors import CrawlError, InputError
from render_crawler._model.settings import StorageState


class _SavedCookie(msgspec.Struct, rename="camel"):
    name: str
    value: str
    domain: str
    path: str = "/"
    # Playwright writes -1 for a cookie that lasts as long as the session.
    expires: float | None = None
    secure: bool = False
    http_only: bool = False
    same_site: str | None = None


class _SavedItem(msgspec.Struct):
    name: str
    value: str


class _SavedDatabase(msgspec.Struct):
    name: str
    version: int
    stores: list[dict[str, Any]]


class _SavedOrigin(msgspec.Struct, rename="camel"):
    origin: str
    local_storage: list[_SavedItem] = []
    databases: list[_SavedDatabase] = msgspec.field(name="indexedDB", default_factory=list)


class _SavedState(msgspec.Struct):
    cookies: list[_SavedCookie] | None = None
    origins: list[_SavedOrigin] | None = None


def read_state(path: Path | None) -> StorageState:
    if path is None:
        return StorageState()
    try:
        saved = msgspec.json.decode(read_text(path, "--storage-state"), type=_SavedState, strict=False)
    except msgspec.DecodeError as error:
        raise _not_a_state(path, str(error)) from None
    if saved.cookies is None and saved.origins is None:
        raise _not_a_state(path, "it has neither cookies nor origins")

    cookies = tuple(_cookie(cookie) for cookie in saved.cookies or ())
    local_storage = {}
    databases = {}
    for entry in saved.origins or ():
        origin = entry.origin.rstrip("/")
        local_storage[origin] = {item.name: item.value for item in entry.local_storage}
        databases[origin] = {database.name: msgspec.json.encode(database).decode() for database in entry.databases}
    return StorageState(cookies, local_storage, databases)


def check_state_target(path: Path) -> None:
    """Before anybody signs in: the state must be writable there, and may replace only an earlier state."""
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(f"Cannot write to {path.parent}. Name another place with -o.")
    if not path.exists():
        return
    is_empty_file = not path.is_dir() and path.stat().st_size == 0
    if is_empty_file:
        return
    try:
        read_state(path)
    except InputError:
        raise InputError(f"{path} is not a saved browser state, so it was left alone. Name another file.") from None


def write_state(path: Path, state: object) -> None:
    try:
        # A temporary file is created readable by its owner only, so the secrets are never exposed.
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
            draft.write(msgspec.json.format(msgspec.json.encode(state)))
        os.replace(draft.name, path)
    except OSError as error:
        raise CrawlError(f"Cannot write {path}: {error.strerror}. Name another place with -o.") from None


def _cookie(saved: _SavedCookie) -> Cookie:
    return Cookie(
        name=saved.name,
        value=saved.value,
        domain=saved.domain,
        path=saved.path,
        expires=saved.expires if saved.expires and saved.expires > 0 else None,
        secure=saved.secure,
        http_only=saved.http_only,
        same_site=saved.same_site,
    )


def _not_a_state(path: Path, reason: str) -> InputError:
    return InputError(
        f"{path} is not a saved browser state: {reason}. Make one with 'render-crawl login URL -o {path.name}'."
    )
