"""The saved browser state of a sign-in, in the format of Playwright's `storage_state`."""

import os
import tempfile
from pathlib import Path

import msgspec

from render_crawler._inputs.text import read_text
from render_crawler._model.errors import CrawlError, InputError
from render_crawler._model.settings import Cookie, StorageState


class _Cookie(msgspec.Struct, rename="camel"):
    name: str
    value: str
    domain: str
    path: str = "/"
    expires: float = -1
    secure: bool = False
    http_only: bool = False
    same_site: str | None = None


class _Item(msgspec.Struct):
    name: str
    value: str


class _Origin(msgspec.Struct, rename="camel"):
    origin: str
    local_storage: list[_Item] = []


class _State(msgspec.Struct):
    cookies: list[_Cookie] | None = None
    origins: list[_Origin] | None = None


def read_state(path: Path | None) -> StorageState:
    if path is None:
        return StorageState()
    try:
        state = msgspec.json.decode(read_text(path, "--storage-state"), type=_State)
        if state.cookies is None and state.origins is None:
            raise msgspec.ValidationError("it has neither cookies nor origins")
    except msgspec.DecodeError as error:
        raise InputError(
            f"{path} is not a saved browser state: {error}. Make one with 'render-crawl login URL -o {path.name}'."
        ) from None
    return StorageState(
        tuple(
            Cookie(**{**msgspec.structs.asdict(cookie), "expires": cookie.expires if cookie.expires > 0 else None})
            for cookie in state.cookies or ()
        ),
        {
            origin.origin.rstrip("/"): {item.name: item.value for item in origin.local_storage}
            for origin in state.origins or ()
        },
    )


def check_state_target(path: Path) -> None:
    """Before anybody signs in: the state must be writable there, and may replace only an earlier state."""
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(f"Cannot write to {path.parent}. Name another place with -o.")
    if path.exists() and (path.is_dir() or path.stat().st_size):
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
