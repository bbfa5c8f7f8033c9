"""Counts words, also in languages that put no spaces between them."""

import re

# Thai, Japanese and Chinese.
UNSPACED_CHARACTERS = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED_CHARACTERS}]")
_UNSPACED_CHARACTERS_PER_WORD = 2
# A text with a higher average has too few spaces for them to tell its words apart.
_MOST_CHARACTERS_PER_WORD = 10
# The soft hyphen and the characters without width, which scripts put into long words.
_BREAK_HINT = re.compile("[\u00ad\u200b-\u200d\u2060]")
_WORD = re.compile(rf"[^\W{UNSPACED_CHARACTERS}]+|[{UNSPACED_CHARACTERS}]")


def word_count(text: str) -> int:
    """The text's whitespace must be collapsed."""
    if not text:
        return 0
    words = text.count(" ") + 1
    if len(text) > _MOST_CHARACTERS_PER_WORD * words:
        words += len(_UNSPACED_CHARACTER.findall(text)) // _UNSPACED_CHARACTERS_PER_WORD
    return words


def words_to_compare(text: str) -> list[str]:
    """In lower case and without punctuation. Where there are no spaces, each character stands for a word."""
    return _WORD.findall(_BREAK_HINT.sub("", text.lower()))
