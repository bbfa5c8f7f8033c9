"""The built-in site: an app shell that draws a long table and its links with a script."""

from pathlib import Path

_SHELL = """<!doctype html><title>App</title><body><script src="/app.js"></script>"""
_APP = """
const number = Number(location.pathname.split("/")[2] ?? 0);
const rows = Array.from({length: 1500}, (_, n) => `<tr><td>Item ${number}-${n}<td>${(n * 7919) % 1000}`);
const links = Array.from({length: 20}, (_, n) => `<a href="/page/${number * 5 + n}">Page ${number * 5 + n}</a>`);
document.title = `Page ${number}`;
document.body.innerHTML = `<h1>Page ${number}</h1>${links.join(" ")}<table>${rows.join("")}</table>`;
"""


def build(folder: Path) -> Path:
    folder.mkdir()
    (folder / "index.html").write_text(_SHELL)
    (folder / "app.js").write_text(_APP)
    return folder
