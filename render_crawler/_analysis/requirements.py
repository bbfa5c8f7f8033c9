"""What several checks need of a log. A requirement of one check alone stays in that check's module."""

from render_crawler._analysis.check import Requirement
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.wording import counted
from render_crawler._model.records import FACT_NAMES


def scripts_ran(index: CrawlIndex) -> str | None:
    if not index.ran_scripts:
        return "--mode static ran no scripts; crawl without it"
    return None


def every_page_rendered(index: CrawlIndex) -> str | None:
    """For what only shows in a tab. `--mode auto` verifies its shortcuts on links and content, and on nothing else."""
    if index.unrendered_count:
        return f"--mode auto ran no scripts on {counted(index.unrendered_count, 'page')}; crawl with --mode render"
    return None


def fact_recorded(name: str) -> Requirement:
    """For a field of `Facts` that release 0.1.0 lacked. Where an earlier release read a page, it is only a default."""
    if name not in FACT_NAMES:
        raise ValueError(f"Facts has no field {name!r}.")

    def requirement(index: CrawlIndex) -> str | None:
        if name not in index.recorded_facts:
            return f"an earlier release read its pages, and did not record their {name}; crawl with --fresh"
        return None

    return requirement
