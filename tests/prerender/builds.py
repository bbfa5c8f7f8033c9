"""Small single-page apps, as folders."""

import json
from pathlib import Path

WORDS = " ".join(f"walking in the fells needs good boots and a dry map of valley {name}" for name in "ABCDE")
SHELL = (
    '<!doctype html><html><head><meta charset="utf-8"><title>App</title>{head}</head>'
    "<body><noscript>Please enable JavaScript.</noscript>{body}</body></html>"
)
MOUNT_AND_SCRIPT = '<div id="app"></div><script src="/app.js"></script>'
# A view is a function that may be async. The home page links to all of them.
_ROUTER = """
const app = document.querySelector('#app');
const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));
const markup = (name, more = '') => `<main><h1>${name}</h1><p>${name}: ${WORDS} ${name}.</p>${more}</main>`;
const show = (name, more) => { document.title = name; draw(markup(name, more)) };
const linksTo = (paths) => paths.map((path) => `<a href="${path}">go</a>`).join(' ');
views['/'] ??= () => show('Home', linksTo([...Object.keys(views), ...LINKS]));
const route = () => (views[decodeURIComponent(location.pathname)] ?? (() => {
  document.title = 'Lost';
  draw(`<main><h1>Nothing here</h1><p>There is no page at ${location.pathname}.</p></main>`);
}))();
"""


def write_files(folder, files):
    for name, body in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(body if isinstance(body, bytes) else body.encode())


def read_files(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def build(
    views, *, folder="dist", links=(), draw="app.innerHTML = html", start="route()", head="", body=MOUNT_AND_SCRIPT
):
    """`views` has the code for each path. `draw` puts `html` into the page."""
    functions = ",\n".join(f"{json.dumps(path)}: async () => {{ {code} }}" for path, code in views.items())
    script = f"""
        const WORDS = {json.dumps(WORDS)}, LINKS = {json.dumps(list(links))};
        const draw = (html) => {{ {draw} }};
        const views = {{ {functions} }};
        {_ROUTER}
        {start}
    """
    write_files(folder, {"index.html": SHELL.format(head=head, body=body), "app.js": script})
