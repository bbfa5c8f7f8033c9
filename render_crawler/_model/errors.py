"""Errors that the user can do something about. A page that fails to load gives a `Failure` value instead."""


class CrawlError(Exception):
    """The crawl cannot go on. The message names the cause and the remedy."""

    exit_code = 1


class ResumableError(CrawlError):
    """The crawl can go on once the cause has passed. Whoever shows the message adds how to continue."""


class InputError(CrawlError):
    """A bad option, config, input file or log."""

    exit_code = 2
