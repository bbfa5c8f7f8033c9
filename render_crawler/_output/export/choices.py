"""What `export` can list, and in which formats. The command line imports this at start-up, so it stays light."""

from enum import StrEnum, auto


class Listing(StrEnum):
    PAGES = auto()
    QUEUED = auto()
    SKIPPED = auto()
    LINKS = auto()
    FINDINGS = auto()
    REDIRECTS = auto()


class Format(StrEnum):
    TEXT = auto()
    CSV = auto()
    JSONL = auto()
    SITEMAP = auto()
    LLMS = auto()


FORMATS_BY_SUFFIX = {".csv": Format.CSV, ".jsonl": Format.JSONL, ".xml": Format.SITEMAP}
# Whoever names such a file expects a format that we do not write.
UNWRITTEN_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers", ".json")
