"""Reads a file that the user named."""

import re
import sys
from pathlib import Path

from render_crawler._extract.charset import Decoded
from render_crawler._extract.saved_text import decode_saved
from render_crawler._model.errors import InputError
from render_crawler._model.file_errors import file_error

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
        raise file_error(f"Cannot read {path}", error, f"Check the name given to {option}.") from None
    except ValueError:
        raise InputError(f"{str(path)!r} cannot be the name of a file. Check the name given to {option}.") from None


def as_text(raw: bytes, file_name: str, option: str) -> Decoded:
    text, codec = decode_saved(raw)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line_number = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(
            f"{file_name} is not a text file: line {line_number} has a NUL character. "
            f"Save it as plain text or CSV, and give that to {option}."
        )
    return Decoded(text, codec)


def is_stdin(path: Path) -> bool:
    return str(path) == "-"
