"""A short sketch of a text, from which its likeness to another can be estimated (MinHash with one permutation).

Each run of three words is hashed into one of 48 bins, and a bin keeps one byte of its smallest hash. Two texts agree in
about the share of bins that they share of their runs.
"""

import base64
import binascii
import sys
import zlib

from render_crawler._extract.words import word_count, words_to_compare

BINS = 48
_EMPTY_BIN = 0
# Shorter texts are alike because they say little.
_FEWEST_WORDS = 50
_LOW_RUNS = 12 * BINS


def sketch_of(text: str) -> str:
    """Empty for a short text."""
    count = word_count(text)
    if count < _FEWEST_WORDS:
        return ""
    has_spaces = count == text.count(" ") + 1
    spaced = text if has_spaces else " ".join(words_to_compare(text))
    words = list(map(zlib.crc32, spaced.encode(errors="replace").split()))
    # Unlike that of a string, the hash of a tuple of numbers is the same in every process.
    runs = list(map(hash, zip(words, words[1:], words[2:], strict=False)))
    smallest = _smallest_by_bin(_low_runs(runs))
    if len(smallest) < BINS:
        smallest = _smallest_by_bin(runs)
    sketch = bytearray(BINS)
    for position, run in smallest.items():
        sketch[position] = 1 + run // BINS % 255
    return base64.b64encode(sketch).decode()


def _low_runs(runs: list[int]) -> list[int]:
    """Nearly always enough to fill every bin, which spares sorting the rest of a long text."""
    share = _LOW_RUNS / max(len(runs), _LOW_RUNS)
    limit = int(sys.maxsize * (2 * share - 1))
    return [run for run in runs if run <= limit]


def _smallest_by_bin(runs: list[int]) -> dict[int, int]:
    return {run % BINS: run for run in sorted(runs, reverse=True)}


def bins_of(sketch: str) -> bytes | None:
    """None unless it is a sketch of this kind."""
    try:
        bins = base64.b64decode(sketch)
    except (binascii.Error, ValueError):
        return None
    return bins if len(bins) == BINS and any(bins) else None


def likeness(one: bytes, other: bytes) -> float:
    """From 0 to 1."""
    filled = [pair for pair in zip(one, other, strict=True) if pair != (_EMPTY_BIN, _EMPTY_BIN)]
    return sum(first == second for first, second in filled) / len(filled)
