"""The types of the keywords that `crawl` and `crawl_sync` take."""

import os
from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

FilePath = str | os.PathLike[str]
Time = float | str
Several = str | Sequence[str]


class CrawlOptions(TypedDict, total=False):
    """The long options as keywords. Only types are declared here; a test holds it to the option declarations."""

    config: FilePath | None
    output: FilePath | None
    fresh: bool
    retry_failed: bool
    previous: FilePath | None
    input_file: FilePath | None
    save: Several
    quiet: bool
    verbose: bool
    max_pages: int | None
    max_depth: int | None
    max_time: Time | None
    order: Literal["bfs", "dfs"]
    scope: Literal["prefix", "origin", "host", "domain", "any"]
    include: Several
    exclude: Several
    drop_param: Several
    keep_param: Several
    no_traps: bool
    sitemaps: bool
    check: Several
    mode: Literal["render", "static", "auto", "plain"]
    as_: str | None
    click: bool
    forms: bool
    read_only: bool
    wait: Time
    wait_for: str | None
    timeout: Time
    retries: int
    block: Several
    allow_trackers: bool
    content: str | None
    extract: Several | Mapping[str, str]
    eval: FilePath | Sequence[FilePath]
    capture: Several
    concurrency: int | None
    per_host: int | None
    delay: Time
    user_agent: str | None
    robots_agent: str
    ignore_robots_txt: bool
    strict_robots: bool
    header: Several | Mapping[str, str]
    storage_state: FilePath | None
    allow_private: bool
    proxy: str | None
    insecure: bool
    spa: bool
    base_url: str | None
    browser_url: str | None
    ray: str | None
