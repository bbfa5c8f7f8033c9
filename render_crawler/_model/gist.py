"""What a page shows, in a form that can be compared with other pages."""

from msgspec import Struct

# Fewer may be counters, such as the number of a page and that of its visitors.
FEWEST_CHANGED_FIGURES = 3


class Gist(Struct, frozen=True):
    """Dates, counters and tokens make no difference to it."""

    # A checksum of each line of text, picture and row of figures. Trap detection looks for one that is new.
    parts: frozenset[int]
    # A checksum of each short line that holds a token, taken without the token.
    token_lines: frozenset[int] = frozenset()
    # A checksum of each short line that states a figure.
    figure_lines: frozenset[int] = frozenset()
    # True if it has only a few parts of a long page. Those can show that the page is new, but not that it is not.
    is_sample: bool = False
