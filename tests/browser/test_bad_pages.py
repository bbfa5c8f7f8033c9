"""A bad page costs only itself."""

import psutil
from browser.transports import on_both_transports
from support.results import wait_until
from support.site import html, never, scripted

GOOD = [f"/good{n}" for n in range(6)]
# As endless as `for (;;);`, but it leaves the processor to other tests.
IDLE_LOOP = "for (;;) try { const r = new XMLHttpRequest(); r.open('GET', '/pause', false); r.send() } catch {}"


@on_both_transports
def test_pages_that_hang_or_crash_leave_the_others_alone(site, crawl):
    bad = {
        "/loop": "for (;;);",
        "/late-loop": f"setTimeout(() => {{ {IDLE_LOOP} }}, 50)",
        "/reload-and-loop": f"if (sessionStorage.again) {IDLE_LOOP}; sessionStorage.again = 1; location.reload()",
        "/alerts": "for (;;) alert()",
        "/hog": "const all = []; for (;;) all.push(new Array(1e7).fill(1.5))",
    }
    odd = {
        "/reloads": "link('/good0'); location.reload()",
        "/clings": "onbeforeunload = e => e.preventDefault(); onpagehide = () => { for (;;); }",
        "/chatter": "const c = new MessageChannel(); c.port1.onmessage = () => c.port2.postMessage(0); c.port2.postMessage(0)",
        "/many-links": "for (let n = 0; n < 30000; n++) link('//outside.test/' + n)",
    }
    site |= {path: html(script=script) for path, script in (bad | odd).items()}
    site |= dict.fromkeys(GOOD, scripted("/")) | {"/": html(*bad, *GOOD[:3], *odd, *GOOD[3:])}
    site["/pause"] = html(pause=0.5)

    result = crawl(timeout=8, retries=0, concurrency=4)

    assert {"/", "/reloads", "/clings", *GOOD} <= result.ok
    assert {result.pages[path].error for path in bad} <= {"timeout", "crashed"}
    assert set(result.pages) == {"/", *bad, *odd, *GOOD}
    assert len(site.asked("/reloads")) == 1


@on_both_transports
def test_a_page_that_starts_to_loop_after_it_was_read_does_not_hold_up_the_next(site, crawl):
    # A timer that the page script does not know of, and so neither skips nor cancels.
    memory = "new Int32Array(new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer)"
    spin = f"Atomics.waitAsync({memory}, 0, 0, 700).value.then(() => {{ for (;;); }})"
    site |= {"/": scripted("/next", script=spin), "/next": scripted("/last", pause=1.5)}
    site.robots("Disallow: /render-crawl")

    assert list(crawl(concurrency=1, retries=0).links("/next")) == ["/last"]


def test_a_stuck_script_leaves_the_page_unsettled_but_read(site, crawl):
    site |= {"/": html("/a", body="<script src=/stuck.js></script>"), "/stuck.js": never, "/a": html()}

    result = crawl(timeout=4, retries=0)

    assert (result.ok, result.pages["/"].settled) == ({"/", "/a"}, False)


def test_a_document_that_comes_just_before_the_deadline_is_rendered_or_fails_cleanly(site, crawl):
    site |= {"/": scripted("/late"), "/late": scripted("/a", pause=4.3, headers={"Set-Cookie": "a=1"})}

    page = crawl(timeout=5, retries=0, max_depth=1).pages["/late"]

    assert page.error == "timeout" or [link.url for link in page.links] == [site.url("/a")] or not page.settled


@on_both_transports
def test_a_killed_renderer_and_a_killed_browser_cost_no_page(site, start, log, result):
    pages = [f"/p{n}" for n in range(16)]
    site |= dict.fromkeys(pages, scripted("/", pause=0.2)) | {"/": html(*pages)}
    crawling = start(site.url(), "-o", log, "--retries", 0, "--concurrency", 2)

    for done, is_victim in (
        (3, lambda line: "--type=renderer" in line),
        (8, lambda line: "-pipe" in line and "--type" not in line),
    ):
        wait_until(lambda done=done: len(result().ok) >= done)
        victims = [p for p in psutil.Process(crawling.pid).children(recursive=True) if is_victim(_command_line(p))]
        assert victims
        for victim in victims:
            victim.kill()

    assert crawling.wait(180) == 0
    assert sorted(result().order) == sorted(["/", *pages]) and len(result().ok) == 17


def _command_line(process):
    try:
        return " ".join(process.cmdline())
    except psutil.Error:
        return ""
