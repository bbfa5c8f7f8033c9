"""Decodes a served page as a browser would."""

import codecs
import re

import webencodings

_DECLARED = re.compile(rb"""<(?:meta\s[^>]{0,300}?charset|\?xml\s[^>]{0,60}?encoding)\s*=\s*["']?\s*([\w:.-]+)""", re.I)
_IN_HEADER = re.compile(r"""charset\s*=\s*["']?\s*([\w:.-]+)""", re.I)
_MARKS = ((codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16le"), (codecs.BOM_UTF16_BE, "utf-16be"))
# Browsers read these labels as the vendors' wider tables.
_WIDER = {"shift_jis": "cp932", "euc-kr": "cp949", "gbk": "gb18030", "big5": "big5hkscs"}
# The standard looks at 1,024 bytes; browsers go on through a long head.
_SNIFFED_BYTES = 16_384


def decode(body: bytes, content_type: str) -> tuple[str, str]:
    """The text, and the web name of its encoding."""
    for mark, name in _MARKS:
        if body.startswith(mark):
            return body[len(mark) :].decode(codec_of(name), "replace"), name
    declared = _declared(body, content_type)
    if declared is None:
        try:
            return body.decode(), "utf-8"
        except UnicodeDecodeError:
            declared = "windows-1252"
    return body.decode(codec_of(declared), "replace"), declared


def codec_of(name: str) -> str:
    """Python's codec for a web name."""
    return _WIDER.get(name) or str(webencodings.lookup(name).codec_info.name)


def _declared(body: bytes, content_type: str) -> str | None:
    if (found := _IN_HEADER.search(content_type)) and (name := _web_name(found[1])):
        return name
    if (inside := _DECLARED.search(body, 0, _SNIFFED_BYTES)) and (name := _web_name(inside[1].decode())):
        # A declaration that could be read as ASCII is not in UTF-16.
        return "utf-8" if name.startswith("utf-16") else name
    return None


def _web_name(label: str) -> str | None:
    try:
        name = str(webencodings.lookup(label).name)
        codecs.lookup(codec_of(name))
    except (AttributeError, LookupError):
        return None
    return name
