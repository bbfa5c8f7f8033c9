"""Text that the system hands over, such as arguments and file names, which may be any bytes."""

import os
from pathlib import Path


def as_unicode(text: str) -> str:
    """Raises ValueError with the words that follow the name of what holds the text, which may be a secret."""
    if "\0" in text:
        raise ValueError("has a NUL character; remove it")
    try:
        # Python keeps the bytes that the locale cannot decode as surrogates. In an ASCII locale, those may be UTF-8.
        return text.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise ValueError("is not UTF-8; set the terminal to UTF-8, or save the script so") from None


def as_file_name(path: Path) -> Path:
    """Raises ValueError in the same way if the system could not be asked about the path. Any bytes but NUL will do."""
    try:
        name = os.fsencode(path)
    except UnicodeError:
        raise ValueError("names a file that this locale cannot spell; set LC_ALL=C.UTF-8") from None
    if b"\0" in name:
        raise ValueError("has a NUL character; remove it")
    return path


def without_surrogates(value: object) -> object:
    """For JSON values that hold a file name which is not UTF-8. Its odd bytes become question marks."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, dict):
        return {key: without_surrogates(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [without_surrogates(item) for item in value]
    return value
