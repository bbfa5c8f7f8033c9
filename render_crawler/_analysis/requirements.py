"""What several checks need of a log. A requirement of one check alone stays in that check's module."""

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.wording import counted


def scripts_ran(index: CrawlIndex) -> str | None:
    if not index.ran_scripts:
        return "--mode static ran no scripts; crawl without it"
    return None


def every_page_rendered(index: CrawlIndex) -> str | None:
    """For what only shows in a tab. `--mode auto` verifies its shortcuts on links and content, and on nothing else."""
    if index.unrendered_count:
        return f"--mode auto ran no scripts on {counted(index.unrendered_count, 'page')}; crawl with --mode render"
    return None
