"""The versions of a prerendered page, which differ in how much of the shell is put back before the app starts."""

import codecs
import json
from collections.abc import Sequence
from enum import IntEnum

from render_crawler._extract.dom import base_url, parse_html
from render_crawler._extract.prerendered.addresses import portable_html
from render_crawler._extract.prerendered.page_file import Assets, PageFile
from render_crawler._extract.prerendered.parts import CHARSET_TAG, Change, ChangeKind, Part, parts_of
from render_crawler._extract.prerendered.restoring_script import with_restoring_script
from render_crawler._extract.prerendered.root_attributes import RootAttribute, changed_root_attributes, may_be_set_by
from render_crawler._model.prerendering import PageCopy
from render_crawler._urls.parts import origin_of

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
    """From the least to the most, without one that would put back nothing, or is known to put back too little."""
    assets = Assets(base_path)
    copy_html = portable_html(copy, local_origin, assets)
    parts = parts_of(shell_html, copy_html, keeps_own_address=keeps_own_address)
    unrestored = PageFile(_encoded(parts, Restore.NOTHING), dict(assets.files))

    base = base_url(parse_html(shell_html).css("base"), url)
    with_script, position, earlier_scripts = with_restoring_script(parts, base, origin_of(url), assets)
    changed_attributes = changed_root_attributes(shell_html, copy_html)
    attributes = [attribute for attribute in changed_attributes if not may_be_set_by(attribute, earlier_scripts)]
    is_for_one_device = any(attribute.names_a_device for attribute in attributes)

    def version(restore: Restore, restored_attributes: Sequence[RootAttribute]) -> PageFile:
        all_parts = [*with_script[:position], _comment_with(restored_attributes), *with_script[position:]]
        return PageFile(_encoded(all_parts, restore), assets.files)

    versions = {}
    if not is_for_one_device:
        versions[Restore.NOTHING] = unrestored
    if is_for_one_device or any(_is_restored(part, Restore.AROUND_CONTENT) for part in parts):
        # The content stays, and may need the attributes for its looks.
        versions[Restore.AROUND_CONTENT] = version(Restore.AROUND_CONTENT, attributes if is_for_one_device else [])
    versions[Restore.WHOLE_SHELL] = version(Restore.WHOLE_SHELL, attributes)
    return versions


def _comment_with(attributes: Sequence[RootAttribute]) -> str:
    """For restore-shell.js."""
    rows = [(attribute.tag, attribute.name, attribute.shell_value) for attribute in attributes]
    return f"<!--prerendered-attributes {json.dumps(rows).translate(_ESCAPES_IN_COMMENT)}-->" if rows else ""


def _is_restored(part: Part, restore: Restore) -> bool:
    if not isinstance(part, Change) or part.html == part.shell_html:
        return False
    return restore is Restore.WHOLE_SHELL or (restore is Restore.AROUND_CONTENT and part.kind is ChangeKind.OTHER)


def _encoded(parts: Sequence[Part], restore: Restore) -> bytes:
    body = "".join(_html_of(part, restore) for part in parts).encode()
    # An app may set hundreds of CSS variables on the root element.
    names_charset_late = CHARSET_TAG.encode() not in body[:_BYTES_SEARCHED_FOR_CHARSET]
    return codecs.BOM_UTF8 + body if names_charset_late else body


def _html_of(part: Part, restore: Restore) -> str:
    if isinstance(part, str):
        return part
    if isinstance(part, Change) and _is_restored(part, restore):
        original = json.dumps(part.shell_html).translate(_ESCAPES_IN_COMMENT)
        return f"<!--prerendered {original}-->{part.html}<!--/prerendered-->"
    return part.html
