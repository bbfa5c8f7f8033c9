"""What a page is waited for does not depend on how late the browser draws its frames, or we give our orders."""

import asyncio
import threading

import psutil
from cluster.nodes import descendants
from support.results import wait_until
from support.site import api, html, javascript

from render_crawler._browser.page.script_calls import ScriptCalls

# Longer than the animation, and than plain mode waits for the page to stay as it is.
PAUSE_SECONDS = 3


def pause_frames(visit):
    """Stops the process that sets the pace of frames, as a busy machine does."""
    for compositor in descendants(psutil.Process().pid, "--type=gpu-process"):
        compositor.suspend()
        threading.Timer(PAUSE_SECONDS, compositor.resume).start()
    return api()


def test_plain_mode_waits_for_the_frame_that_ends_an_animation(site, crawl):
    script = (
        "const fade = p.animate({ opacity: [0, 1] }, 1000);"
        "fade.ready.then(() => fetch('/pause')); fade.onfinish = () => link('/goal')"
    )
    site |= {"/": html(body="<p id=p>Words", script=script), "/pause": pause_frames}

    result = crawl(mode="plain", max_depth=0)

    assert (list(result.links()), result.pages["/"].settled) == (["/goal"], True)


def test_plain_mode_keeps_a_link_that_comes_and_goes_between_two_calls(site, crawl, monkeypatch):
    fast_forward = ScriptCalls.fast_forward

    async def late_fast_forward(self):
        await asyncio.to_thread(wait_until, lambda: site.asked("/gone"))
        return await fast_forward(self)

    monkeypatch.setattr(ScriptCalls, "fast_forward", late_fast_forward)
    hide = "() => { slide.remove(); fetch('/gone') }"
    site["/"] = html(
        script=f"onload = () => setTimeout(() => {{ slide = link('/slide'); setTimeout({hide}, 1000) }}, 500)"
    )

    assert list(crawl(mode="plain", max_depth=0).links()) == ["/slide"]


def test_a_request_that_a_service_worker_passes_on_is_the_pages_however_late_the_page_reports_it(site, crawl):
    site.robots("Disallow: /private")
    site["/private"] = api()
    site["/sw.js"] = javascript(
        "onactivate = event => event.waitUntil(clients.claim()); onfetch = event => event.respondWith(fetch(event.request))"
    )
    site["/"] = html(
        script="navigator.serviceWorker.register('/sw.js'); navigator.serviceWorker.oncontrollerchange = () => {"
        " fetch('/private').then(() => link('/goal')); for (const end = Date.now() + 500; Date.now() < end; ); }"
    )

    assert list(crawl(mode="plain", max_depth=0).links()) == ["/goal"]
