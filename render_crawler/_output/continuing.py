"""Keeps the advice on how to continue a crawl true for a command that has --fresh, which would start over."""

import re

_SAME_COMMAND = re.compile(r"same command(?= (later )?to continue| continues)")
_HIGHER_LIMIT = re.compile(r"(Raise the limit|A higher limit)(?= to continue| continues)")


def advice_for_command(message: str, *, has_fresh: bool) -> str:
    """Many parts give such advice without knowing the options, so it is corrected where it is shown."""
    if not has_fresh:
        return message
    message = _SAME_COMMAND.sub("same command without --fresh", message)
    return _HIGHER_LIMIT.sub(r"\1, without --fresh,", message)
