"""The versions of a prerendered page, which differ in how much of the shell is put back before the app starts."""

import codecs
import json
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from importlib.resources import files
from itertools import takewhile

from render_crawler._extract.dom import base_url, parse_html
from render_crawler._extract.prerendered.addresses import portable_html
from render_crawler._extract.prerendered.page_file import Assets, PageFile
from render_crawler._extract.prerendered.parts import Change, ChangeKind, Part, parts_of
from render_crawler._extract.prerendered.shell_scripts import Script, Timing
from render_crawler._model.prerendering import PageCopy
from render_crawler._urls.parts import origin_of, target_of
from render_crawler._urls.resolving import resolve

# A browser need not look further for the name of the encoding.
_BYTES_SEARCHED_FOR_CHARSET = 1024
# With these escaped, JSON cannot end a comment, and no reader takes it for tags.
_ESCAPES_IN_COMMENT = str.maketrans({"<": "\\u003c", ">": "\\u003e"})


class Restore(IntEnum):
    """From the least to the most."""

    NOTHING = 0
    # The app's tags in the head, and what it adds to the body or takes from it. The content and the styles stay.
    AROUND_CONTENT = 1
    WHOLE_SHELL = 2


def page_versions(
    *, url: str, shell_html: str, copy: PageCopy, base_path: str, local_origin: str, keeps_own_address: bool
) -> dict[Restore, PageFile]:
    """From the least to the most, without one that would put back nothing."""
    assets = Assets(base_path)
    copy_html = portable_html(copy, local_origin, assets)
    parts = parts_of(shell_html, copy_html, keeps_own_address=keeps_own_address)
    versions = {Restore.NOTHING: PageFile(_encoded(parts, Restore.NOTHING), dict(assets.files))}

    base = base_url(parse_html(shell_html).css("base"), url)
    with_script = _with_restoring_script(parts, base, origin_of(url), assets)
    if any(_is_restored(part, Restore.AROUND_CONTENT) for part in parts):
        versions[Restore.AROUND_CONTENT] = PageFile(_encoded(with_script, Restore.AROUND_CONTENT), assets.files)
    versions[Restore.WHOLE_SHELL] = PageFile(_encoded(with_script, Restore.WHOLE_SHELL), assets.files)
    return versions


def _is_restored(part: Part, restore: Restore) -> bool:
    if not isinstance(part, Change) or part.html == part.shell_html:
        return False
    return restore is Restore.WHOLE_SHELL or (restore is Restore.AROUND_CONTENT and part.kind is ChangeKind.OTHER)


def _encoded(parts: Sequence[Part], restore: Restore) -> bytes:
    body = "".join(_html_of(part, restore) for part in parts).encode()
    # An app may set hundreds of CSS variables on the root element.
    names_charset_late = b'<meta charset="utf-8">' not in body[:_BYTES_SEARCHED_FOR_CHARSET]
    return codecs.BOM_UTF8 + body if names_charset_late else body


def _html_of(part: Part, restore: Restore) -> str:
    if isinstance(part, str):
        return part
    if isinstance(part, Change) and _is_restored(part, restore):
        original = json.dumps(part.shell_html).translate(_ESCAPES_IN_COMMENT)
        return f"<!--prerendered {original}-->{part.html}<!--/prerendered-->"
    return part.html


def _with_restoring_script(parts: Sequence[Part], base: str, origin: str, assets: Assets) -> list[Part]:
    """It comes just before the first script that could see the content. As a file, it passes `script-src 'self'`."""
    address = assets.add(_restoring_code(), ".js")
    scripts = {position: part for position, part in enumerate(parts) if isinstance(part, Script)}
    changes = (position for position, part in enumerate(parts) if isinstance(part, Change) and part.is_in_body)
    content_start = next(changes, len(parts))
    early = [position for position, script in scripts.items() if _may_run_while_parsing(script, base, origin)]
    early = [position for position in early if position > content_start]
    deferred = [position for position, script in scripts.items() if script.timing is Timing.DEFERRED]

    tag = f'<script src="{address}"></script>'
    if early:
        position = early[0]
    elif deferred:
        position = deferred[0]
        tag = _deferred_tag(address, [scripts[each] for each in deferred], base, origin, assets)
    else:
        position = max(index for index, part in enumerate(parts) if part in ("</body>", "</head>"))
    return [*parts[:position], tag, *parts[position:]]


def _may_run_while_parsing(script: Script, base: str, origin: str) -> bool:
    """An async script from another origin is a counter or a widget, and not the app."""
    if script.timing is Timing.ASYNC:
        return origin_of(resolve(script.address, base) or base) == origin
    return script.timing is Timing.AT_ONCE


def _deferred_tag(address: str, deferred: Sequence[Script], base: str, origin: str, assets: Assets) -> str:
    """A module runs once all its imports have arrived. So one that imports the app keeps the content until then."""
    modules = [resolve(each.address, base) for each in takewhile(lambda each: each.can_be_imported, deferred)]
    imported = [target_of(url) if origin_of(url) == origin else url for url in modules if url]
    if not imported:
        return f'<script defer src="{address}"></script>'
    code = "".join(f"import {json.dumps(each)};\n" for each in (address, *imported))
    return f'<script type="module" src="{assets.add(code.encode(), ".js")}"></script>'


@cache
def _restoring_code() -> bytes:
    return (files("render_crawler._extract.prerendered") / "restore-shell.js").read_text("utf-8").encode()
