"""What `render-crawl prerender` takes from a page that has been read."""

from msgspec.structs import replace

from render_crawler._browser.page.rendered import Rendered
from render_crawler._browser.page.script_results import Idle
from render_crawler._browser.page.tab import Tab
from render_crawler._model.prerendering import AppView, PageCopy, PrerenderTask


async def read_app_view(tab: Tab, task: PrerenderTask, rendered: Rendered) -> AppView:
    """Call it before anything else is done to the page. Its text is filled in when the HTML has been parsed."""
    view = await tab.script.call(AppView, "describeApp")
    if rendered.reading is None:
        return view
    view = replace(view, link_urls=[link.url for link in rendered.reading.links])
    if task.wants_copy and rendered.settled:
        copy: PageCopy | None = await tab.script.call(PageCopy | None, "copyPage")  # type: ignore[arg-type]
        return replace(view, copy=copy)
    return view


async def html_after_following(tab: Tab, url: str) -> str | None:
    """None if the app leaves the link to the browser."""
    tab.state.distrust()
    if await tab.until_ready(tab.script.call(Idle, "followLink", url)):
        return None
    return await tab.script.call(str, "currentHtml")
