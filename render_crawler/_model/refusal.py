"""A rule's answer when it does not allow a URL."""

from typing import NamedTuple

from render_crawler._model.enums import SkipReason


class Refusal(NamedTuple):
    reason: SkipReason
    # The option, pattern or robots.txt line that decided it.
    detail: str
