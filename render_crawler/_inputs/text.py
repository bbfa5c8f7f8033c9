"""Reads a file that the user named."""

import re
import sys
from pathlib import Path

from render_crawler._extract.charset import Decoded
from render_crawler._extract.saved_text import decode_saved
from render_crawler._model.errors import InputError

# A path has lost the second slash.
_URL_AS_PATH = re.compile(r"https?:[/\\]", re.IGNORECASE)


def read_text(path: Path, option: str) -> str:
    """With LF line ends. `-` is stdin. `option` is the flag that named the file."""
    return as_text(read_bytes(path, option), str(path), option).text


def read_bytes(path: Path, option: str) -> bytes:
    if _URL_AS_PATH.match(str(path)):
        raise InputError(f"{option} takes a file, not a URL. Download it first; a sitemap's URL needs no option.")
    try:
        return sys.stdin.buffer.read() if is_stdin(path) else path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the name given to {option}.") from None


def as_text(raw: bytes, file_name: str, option: str) -> Decoded:
    text, codec = decode_saved(raw)
    if "\0" in text:
        raise InputError(f"{file_name} is not a text file. Save it as plain text or CSV, and give that to {option}.")
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), codec)


def is_stdin(path: Path) -> bool:
    return str(path) == "-"
