"""Seeded damage to well-formed input, for the fuzz tests."""

import os

# For a longer search: FUZZ_ROUNDS=50 .venv/bin/pytest tests/fuzz
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 1))
ODD_PIECES = [
    *"\0\t\n\r \"'\\<>&;,=:/?#%@[]{}.-+*",
    *["é", "İ", "ß", "²", "٣", "\u202e", "\ufeff", "\U0001f600", "%ff", "%00", "://", "..", "xn--", "&#0;", "&#xd800;"],
    *["0", "-1", "1e999", "nan", "9" * 30, "9" * 5000],
]


def damaged(text, chance, pieces=ODD_PIECES):
    """After one to four edits: an odd piece put in, or a stretch dropped, doubled or moved."""
    for _ in range(chance.randint(1, 4)):
        start = chance.randint(0, len(text))
        end = start + chance.choice([0, 0, 1, 3, 20, len(text)])
        before, stretch, after = text[:start], text[start:end], text[end:]
        piece = chance.choice(pieces)
        text = chance.choice(
            [before + piece + after, before + after, text[:end] + stretch + after, before + after + stretch]
        )
    return text
