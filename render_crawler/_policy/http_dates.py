"""Dates in headers, which are GMT and by the server's clock."""

from datetime import UTC
from email.utils import parsedate_to_datetime


def parse_http_date(text: str) -> float | None:
    """As a timestamp, from any of the three forms in RFC 9110. The oldest of them names no time zone."""
    try:
        moment = parsedate_to_datetime(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None


def server_time(date_header: str, now: float) -> float:
    """What the server's clock showed when it answered. Its other dates count from there, since it may be off."""
    stated = parse_http_date(date_header)
    return now if stated is None else stated
