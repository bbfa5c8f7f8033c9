"""What a page is waited for does not depend on how late the browser draws its frames."""

import threading

import psutil
from cluster.nodes import descendants
from support.site import api, html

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
