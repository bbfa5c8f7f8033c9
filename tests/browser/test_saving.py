import base64

from browser.transports import on_both_transports
from support.site import Answer, html

from render_crawler import read_log

PIXEL = base64.b64decode("R0lGODlhAQABAIAAAP8AAAAAACwAAAAAAQABAAACAkQBADs=")
BANNER = "<div class=cookie-bar style='position:fixed;inset:0;background:#000'>We use cookies <button>OK</button></div>"


def test_html_and_markdown_come_from_the_rendered_page_with_its_shadow_roots(site, crawl, log):
    content = (
        "<h1>Guide</h1><pre><code>pip install it</code></pre><table><tr><th>Key<tr><td>v</table><p id=p>slotted</p>"
    )
    site["/docs/"] = html(
        body="<nav>Site menu</nav><main id=m></main><footer>Imprint</footer>",
        script=f"m.innerHTML = '{content}'; p.attachShadow({{ mode: 'closed' }}).innerHTML = 'Café <slot></slot> <a href=next>on</a>'",
    )

    files = crawl(site.url("/docs/"), save="html,markdown", max_depth=0).pages["/docs/"].files

    markdown, saved = ((log.parent / files[kind]).read_text("utf-8") for kind in ("markdown", "html"))
    assert markdown.startswith("# Guide\n\n```\npip install it\n```\n\n| Key |")
    assert f"Café slotted [on]({site.url('/docs/next')})" in markdown
    assert "Site menu" not in markdown and "Imprint" not in markdown
    assert "<h1>Guide</h1>" in saved and "Café <slot>" in saved


@on_both_transports
def test_pictures_have_their_images_and_no_consent_banner(site, crawl, log):
    picture = "<img src=/red.gif width=300 height=300><div style='height:5000px'></div><img src=/far.gif loading=lazy>"
    site |= {"/": html("/b", body=picture), "/b": html("/b", body=picture + BANNER)}
    site.otherwise = Answer(PIXEL, content_type="image/gif")

    pages = crawl(save=["screenshot", "pdf"]).pages

    plain, covered = ((log.parent / pages[path].files["screenshot"]).read_bytes() for path in ("/", "/b"))
    assert plain.startswith(b"\x89PNG") and plain == covered
    assert b"/Subtype /Image" in (log.parent / pages["/"].files["pdf"]).read_bytes()
    assert {"/red.gif", "/far.gif"} <= site.requested


def test_names_are_safe_and_a_new_crawl_keeps_the_files_of_the_old_log(site, crawl, log):
    site["/"] = html("/Case", "/case", "/..%2f..%2fup", "/con", "/" + "long" * 200, body="old")
    site.otherwise = html()
    names = [page.files["html"] for page in crawl(save="html", mode="static").pages.values()]
    site["/"] = html(body="new")

    new = crawl(save="html", mode="static").pages["/"].files["html"]

    assert len({name.lower() for name in names}) == 6
    assert all(name.count("/") == 1 and name.startswith("log.files/") and len(name) < 100 for name in names)
    old = next(record for record in read_log(log.with_name("log.prev.jsonl")) if record.type == "page").files["html"]
    assert ((log.parent / old).read_text()[-3:], (log.parent / new).read_text()[-3:]) == ("old", "new")
