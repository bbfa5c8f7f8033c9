"""Whether a page, as served or after scripts, shows nothing to read."""

from render_crawler._model.records import Facts
from render_crawler._policy.not_found import SHELL_WORDS, main_words_of

MOST_WORDS_OF_A_PLACEHOLDER = 3


def is_blank(facts: Facts | None) -> bool:
    """True for no main text, or only such words as "Loading"."""
    return facts is None or main_words_of(facts) == 0 or shows_only_a_placeholder(facts)


def shows_only_a_placeholder(facts: Facts) -> bool:
    """An index of links has little main text too, but many words or a heading."""
    return main_words_of(facts) <= MOST_WORDS_OF_A_PLACEHOLDER and facts.words < SHELL_WORDS and not facts.h1
