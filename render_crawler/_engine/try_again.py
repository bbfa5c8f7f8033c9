"""What an attempt gives if it has no result for the log."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TryAgain:
    """Nothing was recorded, and the URL goes back into the queue."""

    reason: str
    after_seconds: float = 0.0
