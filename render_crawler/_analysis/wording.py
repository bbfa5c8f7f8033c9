"""Counts and lists, as sentences need them."""

from collections.abc import Collection, Mapping, Sequence

from render_crawler._analysis.notice import Notice


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 page" or "1,200 pages"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or f'{noun}s'}"


def listed(items: Sequence[str], most: int = 10, separator: str = ", ", *, unlisted: int = 0) -> str:
    """Such as "a, b and 3 more". `unlisted` counts further items."""
    shown = separator.join(items[:most])
    left_out = max(len(items) - most, 0) + unlisted
    return f"{shown} and {left_out:,} more" if left_out > 0 else shown


def clipped(text: str, length: int) -> str:
    """At most `length` characters, the last of them an ellipsis if the text was longer."""
    return text if len(text) <= length else f"{text[: length - 1]}…"


def quoted(value: str | None) -> str:
    return f'"{value}"' if value else "none"


def describe_changes_by_javascript(names_by_verb: Mapping[str, Sequence[str]]) -> str:
    """Such as "JavaScript adds a, b, and removes c". Empty if there are no names."""
    parts = [f"{verb} {listed(names, most=3)}" for verb, names in names_by_verb.items() if names]
    return f"JavaScript {', and '.join(parts)}" if parts else ""


def describe_unread_sitemaps(troubles_by_url: Mapping[str, str]) -> str:
    troubles = [f"{url} ({trouble})" for url, trouble in troubles_by_url.items()]
    return f"Pages may be missing, as a sitemap was not read in full: {listed(troubles)}."


def withheld_notice(urls: Collection[str]) -> Notice:
    return Notice(
        f"Not served, and not counted as missing: {counted(len(urls), 'file')}, such as {min(urls)}. The crawl serves "
        "no hidden file, and no symbolic link that leads out of the folder.",
        "To include such links, crawl a copy made with cp -rL.",
    )


def describe_blank_pages(count: int) -> str:
    needs = "it asks for" if count == 1 else "they ask for"
    return f"{counted(count, 'page')} stayed blank, and robots.txt forbids scripts or data that {needs}."
