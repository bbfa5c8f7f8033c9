"""Serves a build folder on loopback, as static hosts do."""

import mimetypes
import os
import re
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from http import HTTPStatus
from pathlib import Path
from urllib.parse import unquote

from aiohttp import web

from render_crawler._extract.charset import decode_body
from render_crawler._extract.dom import attribute, parse_html

_PAGE_SUFFIXES = (".html", ".htm")
# The system's table may lack these or, on Windows, call them plain text, which stops modules from loading.
_CONTENT_TYPES = {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".css": "text/css",
    ".wasm": "application/wasm",
}
_MOST_BYTES_READ = 2 * 1024 * 1024
# Only this tag is parsed, because a whole page can keep a parser busy for long.
_CANONICAL_TAG = re.compile(r"<link\b(?=[^<>]*canonical)[^<>]*>", re.IGNORECASE)
_RELATIVE_ADDRESS = re.compile(r"""\s(?:href|src)=["']?+(?![a-z]{2,20}:)[\w.]""", re.IGNORECASE)
_MOST_WITHHELD = 1_000
_SHUTDOWN_SECONDS = 0.1
_ANY_FREE_PORT = 0


@asynccontextmanager
async def serve_folder(root: Path, base_path: str, spa: bool, withheld: set[str]) -> AsyncIterator[str]:
    """Yields the origin. `withheld` gets the path of each request for a file that is there, but is not served."""
    server = web.Server(_FolderHandler(root, base_path, spa, withheld).answer, access_log=None)
    runner = web.ServerRunner(server, shutdown_timeout=_SHUTDOWN_SECONDS)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", _ANY_FREE_PORT).start()
        [(host, port)] = runner.addresses
        yield f"http://{host}:{port}"
    finally:
        await runner.cleanup()


class _FolderHandler:
    """Finds the file for each request. Hidden files, and files outside the folder, are never served."""

    def __init__(self, root: Path, base_path: str, spa: bool, withheld: set[str]) -> None:
        self._withheld = withheld
        self._root = root.resolve()
        self._base_path = unquote(base_path, errors="surrogateescape")
        # A single-page app answers with its index.html for every page that has no file.
        is_single_page_app = spa or self._has_only_one_page()
        self._fallback_page = self._file("index.html") if is_single_page_app else None

    async def answer(self, request: web.BaseRequest) -> web.StreamResponse:
        # A file's name may be any bytes.
        path = unquote(request.rel_url.raw_path, errors="surrogateescape")
        if f"{path}/" == self._base_path:
            return _redirect_to_slash(request)
        if not path.startswith(self._base_path) or _is_hidden(path.split("/")):
            self._note_if_withheld(path, request)
            return self._not_found(request)

        name = path.removeprefix(self._base_path)
        if file := self._named_file(name):
            return _send(file)
        if index := self._file(f"{name}/index.html".lstrip("/")):
            # Without its slash, a folder's relative links would point one level too high.
            is_at_home = path.endswith("/") or _is_built_for_no_slash(index)
            return _send(index) if is_at_home else _redirect_to_slash(request)
        if page := self._file(f"{name.rstrip('/')}.html"):
            return _send(page)
        self._note_if_withheld(path, request)
        if self._fallback_page and _wants_page(request):
            return _send(self._fallback_page)
        return self._not_found(request)

    def _named_file(self, name: str) -> Path | None:
        """A page may be named without its `.html`."""
        if not name or name.endswith("/"):
            return None
        return self._file(name) or self._file(f"{name}.html")

    def _file(self, name: str) -> Path | None:
        try:
            file = (self._root / name).resolve()
            # This raises for a file outside the folder, where a symbolic link may lead.
            relative = file.relative_to(self._root)
            return file if file.is_file() and not _is_hidden(relative.parts) else None
        except (OSError, ValueError, RuntimeError):
            return None

    def _has_only_one_page(self) -> bool:
        for file in self._root.rglob("*.htm*"):
            relative = file.relative_to(self._root)
            is_page = file.suffix in _PAGE_SUFFIXES and not _is_hidden(relative.parts)
            if is_page and relative != Path("index.html"):
                return False
        return True

    def _note_if_withheld(self, path: str, request: web.BaseRequest) -> None:
        """For a path that no served file answers. The site's own host may well serve it."""
        name = path.removeprefix(self._base_path)
        if name == path or name.startswith("/") or ".." in name.split("/") or len(self._withheld) >= _MOST_WITHHELD:
            return
        candidates = (name, f"{name.rstrip('/')}.html", f"{name}/index.html")
        if name and any(os.path.isfile(self._root / candidate) for candidate in candidates):
            self._withheld.add(request.rel_url.raw_path)

    def _not_found(self, request: web.BaseRequest) -> web.StreamResponse:
        if _wants_page(request) and (page := self._file("404.html")):
            return _send(page, HTTPStatus.NOT_FOUND)
        return web.Response(status=HTTPStatus.NOT_FOUND, text="Not found")


def _is_hidden(path_parts: Iterable[str]) -> bool:
    return any(part.startswith(".") for part in path_parts)


def _is_built_for_no_slash(index: Path) -> bool:
    """True if a folder's index.html has no relative address, and names the folder without a slash as its canonical."""
    with index.open("rb") as file:
        html = decode_body(file.read(_MOST_BYTES_READ)).text
    tag = _CANONICAL_TAG.search(html)
    link = parse_html(tag[0]).css_first("link[rel=canonical i][href]") if tag else None
    if link is None or not unquote(attribute(link, "href")).endswith(f"/{index.parent.name}"):
        return False
    return _RELATIVE_ADDRESS.search(html) is None


def _wants_page(request: web.BaseRequest) -> bool:
    """A route may hold a dot (/users/j.doe, /docs/v1.2); a missing asset has a known file type."""
    suffix = Path(request.path).suffix.lower()
    is_asset = suffix not in _PAGE_SUFFIXES and _content_type(Path(f"file{suffix}")) is not None
    return not is_asset and "text/html" in request.headers.get("Accept", "")


def _content_type(file: Path) -> str | None:
    guessed, _encoding = mimetypes.guess_type(file.name)
    return _CONTENT_TYPES.get(file.suffix.lower(), guessed)


def _redirect_to_slash(request: web.BaseRequest) -> web.Response:
    location = f"{request.rel_url.raw_path}/"
    if query := request.rel_url.raw_query_string:
        location += f"?{query}"
    return web.Response(status=HTTPStatus.MOVED_PERMANENTLY, headers={"Location": location})


def _send(file: Path, status: int = HTTPStatus.OK) -> web.StreamResponse:
    headers = {
        "Content-Type": _content_type(file) or "application/octet-stream",
        "Cache-Control": "max-age=3600",
    }
    return web.FileResponse(file, status=status, headers=headers)
