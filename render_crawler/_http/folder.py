"""Serves a build folder on loopback, as static hosts do."""

import mimetypes
import os
import re
from collections.abc import AsyncIterator, Container, Iterable
from contextlib import asynccontextmanager
from http import HTTPStatus
from pathlib import Path, PurePath
from urllib.parse import unquote

from aiohttp import web

from render_crawler._extract.charset import decode_body
from render_crawler._extract.dom import attribute, parse_html
from render_crawler._http.prerender_marker import SHELL_NAME, read_marker
from render_crawler._model.file_types import MEDIA_TYPES_BY_SUFFIX
from render_crawler._urls.parts import path_of

_PAGE_SUFFIXES = (".html", ".htm")
_MOST_BYTES_READ = 2 * 1024 * 1024
# Only this tag is parsed, because a whole page can keep a parser busy for long.
_CANONICAL_TAG = re.compile(r"<link\b(?=[^<>]*canonical)[^<>]*>", re.IGNORECASE)
_RELATIVE_ADDRESS = re.compile(r"""\s(?:href|src)=["']?+(?![a-z]{2,20}:)[\w.]""", re.IGNORECASE)
_MOST_WITHHELD = 1_000
_SHUTDOWN_SECONDS = 0.1
_ANY_FREE_PORT = 0


@asynccontextmanager
async def serve_folder(
    root: Path, base_path: str, spa: bool, withheld: set[str], ordered_scripts: Container[str] = ()
) -> AsyncIterator[str]:
    """Yields the origin. `FolderServer` explains the last two arguments."""
    server = web.Server(_FolderHandler(root, base_path, spa, withheld, ordered_scripts).answer, access_log=None)
    runner = web.ServerRunner(server, shutdown_timeout=_SHUTDOWN_SECONDS)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", _ANY_FREE_PORT).start()
        [(host, port)] = runner.addresses
        yield f"http://{host}:{port}"
    finally:
        await runner.cleanup()


def file_names_for(path: str) -> list[str]:
    """The files that may answer for a decoded path in the folder, the preferred one first."""
    folder = path.rstrip("/")
    if not folder:
        return ["index.html"]
    if path.endswith("/"):
        return [f"{folder}/index.html", f"{folder}.html"]
    return [path, f"{path}.html", f"{path}/index.html"]


class _FolderHandler:
    """Finds the file for each request. Hidden files, and files outside the folder, are never served."""

    def __init__(
        self, root: Path, base_path: str, spa: bool, withheld: set[str], ordered_scripts: Container[str]
    ) -> None:
        self._withheld = withheld
        self._ordered_scripts = ordered_scripts
        self._root = root.resolve()
        self._base_path = unquote(base_path, errors="surrogateescape")
        self._marker = read_marker(root)
        # A single-page app answers with its shell for every page that has no file.
        is_single_page_app = spa or self._has_only_one_page()
        self._fallback_page = self._shell() if is_single_page_app else None

    async def answer(self, request: web.BaseRequest) -> web.StreamResponse:
        # A file's name may be any bytes.
        path = unquote(request.rel_url.raw_path, errors="surrogateescape")
        if f"{path}/" == self._base_path:
            return _redirect_to_slash(request)
        if not path.startswith(self._base_path) or _is_hidden(path.split("/")):
            self._note_if_withheld(path, request)
            return self._not_found(request)

        path_in_folder = path.removeprefix(self._base_path)
        for name in file_names_for(path_in_folder):
            if file := self._file(name):
                lacks_slash = name == f"{path_in_folder}/index.html" and self._needs_slash(name, file)
                if lacks_slash:
                    return _redirect_to_slash(request)
                return _send(file, may_be_cached=file.name not in self._ordered_scripts)
        self._note_if_withheld(path, request)
        # The hosts of a prerendered folder are set up to take any path for a route, even /tags/node.js.
        if self._fallback_page and (_wants_page(request) or (self._marker and _accepts_html(request))):
            return _send(self._fallback_page)
        return self._not_found(request)

    def _shell(self) -> Path | None:
        """In a prerendered folder, index.html is the finished home page."""
        prerendered_shell = self._file(SHELL_NAME) if self._marker else None
        return prerendered_shell or self._file("index.html")

    def _needs_slash(self, name: str, index: Path) -> bool:
        """Without its slash, a folder's relative links would point one level too high."""
        is_for_a_route = self._marker is not None and name not in self._marker.from_build
        return not is_for_a_route and not _is_built_for_no_slash(index)

    def _file(self, name: str) -> Path | None:
        # On Windows, merely resolving //host/share would connect to that host.
        if PurePath(name).anchor:
            return None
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
        if name == path or PurePath(name).anchor or ".." in name.split("/") or len(self._withheld) >= _MOST_WITHHELD:
            return
        if name and any(os.path.isfile(self._root / candidate) for candidate in file_names_for(name)):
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
    # Some apps fetch their own address, to learn whether there is a new release.
    is_own_address = path_of(request.headers.get("Referer", "")) == request.rel_url.raw_path
    return not is_asset and (_accepts_html(request) or is_own_address)


def _accepts_html(request: web.BaseRequest) -> bool:
    return "text/html" in request.headers.get("Accept", "")


def _content_type(file: Path) -> str | None:
    guessed, _encoding = mimetypes.guess_type(file.name)
    # The system's table may lack a script's type or, on Windows, call it plain text, which stops modules from loading.
    return MEDIA_TYPES_BY_SUFFIX.get(file.suffix.lower(), guessed)


def _redirect_to_slash(request: web.BaseRequest) -> web.Response:
    location = f"{request.rel_url.raw_path}/"
    if query := request.rel_url.raw_query_string:
        location += f"?{query}"
    return web.Response(status=HTTPStatus.MOVED_PERMANENTLY, headers={"Location": location})


def _send(file: Path, status: int = HTTPStatus.OK, *, may_be_cached: bool = True) -> web.StreamResponse:
    headers = {
        "Content-Type": _content_type(file) or "application/octet-stream",
        "Cache-Control": "max-age=3600" if may_be_cached else "no-cache",
    }
    return web.FileResponse(file, status=status, headers=headers)
