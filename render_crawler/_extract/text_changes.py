"""Finds the text that one side of a page has and the other lacks, however its markup was changed."""

from collections.abc import Sequence
from typing import NamedTuple

from render_crawler._extract.words import word_count, words_to_compare

# Text counts as the same where this many words in a row are.
_RUN_LENGTH = 3
_FEWEST_LETTERS_OF_A_PHRASE = 15
# Looking for each line in the whole of the other text is quadratic.
_MOST_LETTERS_SEARCHED = 200_000_000
_SAMPLES = 2
_SAMPLE_LENGTH = 80


class MissingText(NamedTuple):
    words: int
    samples: tuple[str, ...]
    # The missing words of each line that has any.
    by_line: dict[str, float]


def missing_text(lines: Sequence[str], other_lines: Sequence[str]) -> MissingText:
    """What of `lines` is nowhere in `other_lines`."""
    unchanged = set(other_lines)
    changed = [line for line in lines if line not in unchanged]
    if not changed:
        return MissingText(0, (), {})

    other_words = words_to_compare(" ".join(other_lines))
    vocabulary = set(other_words)
    runs = set(_runs_in(other_words))
    letters = "".join(other_words)
    if len(changed) * len(letters) <= _MOST_LETTERS_SEARCHED:
        changed = [line for line in changed if not _is_only_split_otherwise(line, letters)]
    by_line: dict[str, float] = {}
    missing_lines = []
    for line in changed:
        share = _missing_share(words_to_compare(line), vocabulary, runs)
        if share:
            by_line[line] = by_line.get(line, 0) + share * word_count(line)
        if share > 1 / 2:
            missing_lines.append(line)
    return MissingText(round(sum(by_line.values())), _samples_of(missing_lines), by_line)


def _is_only_split_otherwise(line: str, other_letters: str) -> bool:
    """An animation may put each letter into an element of its own. A word or two would be found by chance."""
    letters = "".join(words_to_compare(line))
    is_a_letter = len(letters) == 1 and letters.isalpha()
    return (is_a_letter or len(letters) >= _FEWEST_LETTERS_OF_A_PHRASE) and letters in other_letters


def _runs_in(words: list[str]) -> "zip[tuple[str, ...]]":
    return zip(*(words[start:] for start in range(_RUN_LENGTH)), strict=False)


def _missing_share(words: list[str], vocabulary: set[str], runs: set[tuple[str, ...]]) -> float:
    if len(words) < _RUN_LENGTH:
        return 0.0 if vocabulary.issuperset(words) else 1.0
    found: set[int] = set()
    for start, run in enumerate(_runs_in(words)):
        if run in runs:
            found.update(range(start, start + _RUN_LENGTH))
    return 1 - len(found) / len(words)


def _samples_of(lines: list[str]) -> tuple[str, ...]:
    """The longest lines say the most. Among those that are long enough, the first."""
    distinct = list(dict.fromkeys(lines))
    chosen = sorted(distinct, key=lambda line: -min(len(line), _SAMPLE_LENGTH))[:_SAMPLES]
    return tuple(line if len(line) <= _SAMPLE_LENGTH else f"{line[: _SAMPLE_LENGTH - 1]}…" for line in chosen)
