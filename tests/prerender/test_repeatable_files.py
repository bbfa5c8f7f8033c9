"""Two runs write the same files, however scripts, data and timers race."""

import json

from prerender.builds import build, read_files, write_files
from support.site import api, javascript, never, redirect

OPEN_TO_ALL = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"}
# As libraries do, it numbers ids and adds style rules in the order in which things arrive.
WIDGETS = """
    let count = 0;
    window.widget = (name) => {
        Object.assign(document.querySelector(`[data-${name}]`), {id: `widget-${++count}`, textContent: name});
        add(document.head, 'style', {textContent: `[data-${name}] { order: 1 }`});
    };
"""


def showing(*names):
    places = "".join(f"<p data-{name}></p>" for name in names)
    return f"show('Home', {json.dumps(places)});"


def test_the_order_of_arrival_does_not_change_a_file(site, cli):
    names = ("fetched", "requested", "loaded", "redirected")
    code = f"""
        {showing(*names, "own", "timed")}
        fetch('{site.origin}/fetched', {{headers: {{'X-Preflight': 1}}}}).then((it) => it.json()).then(widget);
        const request = Object.assign(new XMLHttpRequest(), {{onload: () => widget('requested')}});
        request.open('GET', '{site.origin}/requested');
        request.send();
        add(document.head, 'script', {{src: '{site.origin}/loaded'}});
        fetch('{site.origin}/old').then((it) => it.json()).then(widget);
        import('/own.js');
        setTimeout(widget, 100, 'timed');
    """
    build({"/": code}, start=f"{WIDGETS} route()")
    write_files("dist", {"own.js": "widget('own')"})
    site["/old"] = redirect("/redirected", **OPEN_TO_ALL)

    for out, pauses in {"first": (0, 0.05, 0.15, 0.2), "second": (0.15, 0.2, 0.05, 0)}.items():
        for name, pause in zip(names, pauses, strict=True):
            site[f"/{name}"] = api(name, pause=pause, headers=OPEN_TO_ALL)
        site["/loaded"] = javascript("widget('loaded')", pause=pauses[2])
        cli("prerender", "./dist", "-o", out)

    assert read_files("first") == read_files("second")
    assert read_files("first")["index.html"].count(b'id="widget-') == 6


def test_modules_that_share_an_import_start_in_the_order_of_asking(cli):
    names = ("one", "two", "three")
    imports = "".join(f"import('/{name}.js');" for name in names)
    build({"/": showing(*names) + imports}, start=f"{WIDGETS} route()")
    write_files("dist", {"shared.js": "", **{f"{name}.js": f"import '/shared.js'; widget('{name}')" for name in names}})

    cli("prerender", "./dist", "-o", "out")

    home = read_files("out")["index.html"].decode()
    for number, name in enumerate(names, start=1):
        assert f'id="widget-{number}">{name}<' in home


def test_no_way_of_waiting_is_left_without_an_answer(site, cli):
    site["/poll"] = never
    views = {
        "/synchronous": """
            const request = new XMLHttpRequest();
            request.open('GET', '/name.txt', false);
            request.send();
            show(request.responseText);
        """,
        "/busy": "for (const end = Date.now() + 30; Date.now() < end; ); show('Finished')",
        "/worker": """
            const worker = Object.assign(new Worker('/worker.js'), {onmessage: ({data}) => show(data)});
            setTimeout(() => worker.postMessage('/name.txt'), 200);
        """,
        "/timer-first": "let name; setTimeout(() => name = 'Finished'); await fetch('/name.txt'); show(name)",
        "/many": "await Promise.all([...Array(12).keys()].map((n) => import(`/empty.js?${n}`))); show('Finished')",
        "/aborted": f"""
            fetch('{site.origin}/poll', {{signal: AbortSignal.timeout(1500)}}).catch(() => {{}});
            show(await (await fetch('/name.txt')).text());
        """,
    }
    build(views)
    worker = "onmessage = async ({data}) => postMessage(await (await fetch(data)).text())"
    write_files("dist", {"name.txt": "Finished", "worker.js": worker, "empty.js": ""})

    cli("prerender", "./dist", "-o", "out")

    files = read_files("out")
    assert [path for path in views if b"<h1>Finished</h1>" not in files[f"{path[1:]}.html"]] == []


def test_text_that_depends_on_timing_is_written_as_a_visitor_gets_it(site, cli):
    site["/slow"] = api("Fresh", pause=0.5, headers=OPEN_TO_ALL)
    site["/quick"] = api("Saved", headers=OPEN_TO_ALL)
    ask = "const ask = (url) => fetch(url).then((it) => it.json());"
    views = {
        "/own-file": f"ask('{site.origin}/slow').then(show); ask('/saved.json').then(show)",
        "/two-servers": f"ask('{site.origin}/slow').then(show); ask('{site.origin}/quick').then(show)",
        "/elapsed": f"""
            const began = Date.now();
            await ask('{site.origin}/slow');
            show(Date.now() - began > 400 ? 'Fresh' : 'Too soon');
        """,
    }
    build(views, start=f"{ask} route()")
    write_files("dist", {"saved.json": '"Saved"'})

    cli("prerender", "./dist", "-o", "out")

    files = read_files("out")
    assert [path for path in views if b"<h1>Fresh</h1>" not in files[f"{path[1:]}.html"]] == []
