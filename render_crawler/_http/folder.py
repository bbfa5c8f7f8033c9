"""Serves a build folder on loopback, as static hosts do."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import unquote

from aiohttp import web

_PAGE_SUFFIXES = (".html", ".htm")
# The system's table may lack these or, on Windows, call them plain text, which stops modules from loading.
_TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css", ".wasm": "application/wasm"}


class Folder:
    def __init__(self, root: Path, base_path: str, spa: bool) -> None:
        self._root, self._base_path = root.resolve(), unquote(base_path)
        self._shell = self._file("index.html") if spa or self._has_one_page() else None

    async def answer(self, request: web.BaseRequest) -> web.StreamResponse:
        path = unquote(request.rel_url.raw_path)
        if f"{path}/" == self._base_path:
            return _add_slash(request)
        if not path.startswith(self._base_path) or any(part.startswith(".") for part in path.split("/")):
            return self._missing(request)
        name = path.removeprefix(self._base_path)
        if name and not name.endswith("/") and (file := self._file(name) or self._file(f"{name}.html")):
            return _send(file)
        if file := self._file(f"{name}/index.html".lstrip("/")):
            # Without its slash, a folder's relative links would point one level too high.
            return _send(file) if path.endswith("/") else _add_slash(request)
        if file := self._file(f"{name.rstrip('/')}.html"):
            return _send(file)
        return _send(self._shell) if self._shell and _wants_page(request) else self._missing(request)

    def _file(self, name: str) -> Path | None:
        try:
            file = (self._root / name).resolve()
            hidden = any(part.startswith(".") for part in file.relative_to(self._root).parts)
            return file if file.is_file() and not hidden else None
        except (OSError, ValueError, RuntimeError):
            return None

    def _has_one_page(self) -> bool:
        files = (file.relative_to(self._root) for file in self._root.rglob("*.htm*") if file.suffix in _PAGE_SUFFIXES)
        return all(file == Path("index.html") or any(p.startswith(".") for p in file.parts) for file in files)

    def _missing(self, request: web.BaseRequest) -> web.StreamResponse:
        page = self._file("404.html") if _wants_page(request) else None
        return _send(page, 404) if page else web.Response(status=404, text="Not found")


def _wants_page(request: web.BaseRequest) -> bool:
    """A route may hold a dot (/users/j.doe, /docs/v1.2); a missing asset has a known file type."""
    suffix = Path(request.path).suffix.lower()
    is_asset = suffix not in _PAGE_SUFFIXES and (suffix in _TYPES or mimetypes.guess_type(f"x{suffix}")[0] is not None)
    return not is_asset and "text/html" in request.headers.get("Accept", "")


def _add_slash(request: web.BaseRequest) -> web.Response:
    query = request.rel_url.raw_query_string
    return web.Response(status=301, headers={"Location": f"{request.rel_url.raw_path}/{'?' if query else ''}{query}"})


def _send(file: Path, status: int = 200) -> web.StreamResponse:
    kind = _TYPES.get(file.suffix.lower()) or mimetypes.guess_type(file.name)[0] or "application/octet-stream"
    return web.FileResponse(file, status=status, headers={"Content-Type": kind, "Cache-Control": "max-age=3600"})


@asynccontextmanager
async def serve_folder(root: Path, base_path: str, spa: bool) -> AsyncIterator[str]:
    """Yields the origin."""
    runner = web.ServerRunner(web.Server(Folder(root, base_path, spa).answer, access_log=None), shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()
