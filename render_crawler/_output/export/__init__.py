"""Lists drawn from a log, for other programs."""
