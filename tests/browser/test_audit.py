"""What only a browser can tell the audit. Each test crawls one site that has all of its cases."""

import json

import pytest
from support.site import Answer, api, hang_up, html, javascript, one_after_another, plain, redirect

from render_crawler import compare

STORY = "Leather boots need wax twice a year, and a dry place to stand through the long wet winter."
CHATTER = " ".join(f"word{number}" for number in range(80))


@pytest.fixture
def found(log, site):
    return lambda kind: {f.url.removeprefix(site.origin): f for f in compare(log).findings if f.kind == kind}


def adding(markup, style=""):
    script = f"document.body.insertAdjacentHTML('beforeend', {json.dumps(markup)})"
    return html(head=f"<style>{style}</style>", body=f"<p>{STORY}</p>", script=script)


def test_hidden_widgets_and_overlays_are_no_content(site, crawl, found):
    harmless = {
        "/hidden": adding(f"<div class=w><p>{CHATTER}</p></div>", ".w { display: none }"),
        "/invisible": adding(f"<div class=w>{CHATTER}</div>", ".w { visibility: hidden }"),
        "/bar": adding(f"<div class=w>{CHATTER}</div>", ".w { position: fixed; bottom: 0 }"),
        "/wall": adding(
            f"<div class=w>{CHATTER} cookies <button>OK</button></div>", ".w { position: fixed; inset: 0 }"
        ),
        "/shadow": html(
            body=f"<p>{STORY}</p><div id=w></div>",
            script=f"""const root = w.attachShadow({{ mode: 'closed' }}); root.innerHTML = '<div hidden></div>';
                root.firstChild.append('{CHATTER}', ' and more')""",
        ),
    }
    scripted = {
        "/plain": adding(f"<div>{CHATTER}</div>"),
        "/app": adding(f"<div class=w>{CHATTER}</div>", ".w { position: fixed; inset: 0 }"),
        "/tab": adding(f"<div role=tabpanel hidden>{CHATTER}</div>"),
        "/contents": adding(f"<div style='display: contents'>{CHATTER}</div>"),
    }
    site |= harmless | scripted
    site["/wiped"] = html(body=f"<main id=m>{CHATTER}</main>", script="m.textContent = 'Something went wrong'")
    style = "<style>.template { display: none }</style>"
    site["/tidied"] = html(head=style, body=f"Boots<div id=t class=template>{CHATTER}</div>", script="t.remove()")
    site["/"] = html(*harmless, *scripted, "/wiped", "/tidied")

    crawl()

    assert set(found("js_only_content")) == set(scripted)
    assert list(found("content_removed")) == ["/wiped"]
    assert '"Something went wrong"' in found("content_removed")["/wiped"].detail


def test_what_scripts_do_to_links_and_tags(site, crawl, found):
    body = """<a id=mail href=/masked>Write</a><a id=item href=/ID>NAME</a><p id=p><a href=/hidden-mail>Mail us</a></p>
        <a id=gone href=/dead>Old</a><a id=ad href=a>Ad</a><a href=/b>B</a><noscript><a href=/basic>Basic</a></noscript>"""
    script = """mail.href = 'mailto:desk@shop.test'; item.href = '/c'; item.textContent = 'Boots'; gone.remove();
        p.innerHTML = '<a href="mailto:sales@shop.test">Mail us</a>'; ad.rel = 'nofollow';
        document.body.insertAdjacentHTML('afterbegin', '<a href=/b rel=nofollow>B</a><a href=./nowhere>New</a>');
        document.head.insertAdjacentHTML('afterbegin', '<div></div><meta property=og:title content=Boots>')"""
    site["/"] = html(head="<link rel=canonical href=/>", body=body, script=script)
    site |= dict.fromkeys(["/a", "/b", "/c", "/basic"], html())

    result = crawl()

    assert set(found("broken_link")) == {"/dead", "/nowhere"}
    assert found("link_removed")["/"].detail == 'href="/dead" (Old)'
    assert found("nofollow_changed")["/"].detail == 'JavaScript adds nofollow to href="a" (Ad)'
    assert (list(found("preview_changed")), found("canonical_changed")) == (["/"], {})
    assert result.links()["/nowhere"].href == "./nowhere"


def test_errors_and_requests_say_where_they_come_from(site, new_site, crawl, found):
    cdn = new_site(host="127.0.0.2")
    cdn["/robots.txt"] = plain("User-agent: Googlebot\nDisallow: /lib")
    cdn |= {"/old.js": redirect("/lib.js"), "/lib.js": javascript(";"), "/down": plain(status=500)}
    site["/robots.txt"] = plain("User-agent: *\nDisallow: /app.js\n\nUser-agent: Googlebot\nDisallow: /fine")
    requests = ["/500?token=secret", "/404", "/cut", "/401", "/fine", "/refused", cdn.url("/down")]
    site["/app.js"] = javascript(
        f"for (const url of {requests}) fetch(url).catch(() => 0); fetch('/asked', {{ method: 'HEAD' }});\n"
        "setTimeout(() => later(), 500);\n"
        "Promise.resolve().then(() => rejected());\n"
        "const post = (url, body) => fetch(url, { method: 'POST', body });"
        "post('/graphql', 'a').then(() => post('/graphql', 'b')); post('/again', 'a').then(() => post('/again', 'a'))"
    )
    site |= {"/500": plain(status=500), "/cut": hang_up, "/401": plain(status=401), "/fine": api()}
    site |= {path: one_after_another(plain(status=500), api()) for path in ("/graphql", "/again")}
    site["/"] = html(head=f"<script src=/app.js></script><script src={cdn.url('/old.js')}></script>")

    crawl(block="refused", retries=0)

    assert set(found("failed_request")) == {"/500", "/404", "/cut", "/graphql", cdn.url("/down")}
    errors = found("js_error")["/"].detail
    assert "later is not defined (at /app.js:2:" in errors and "rejected is not defined (at /app.js:3:" in errors
    assert found("blocked_resource")["/"].detail == f"/fine (Disallow: /fine), {cdn.url('/lib.js')} (Disallow: /lib)"


def test_anchors_and_assets_that_scripts_make_count(site, crawl, found):
    site["/"] = html("/a#served", "/a#made", "/a#nope", script="link('/a#late'); import('/gone.js')")
    site["/a"] = html(body="<h2 id=served></h2>", script="document.body.innerHTML = '<p id=made><img src=/gone.png>'")

    crawl(check=["anchors", "assets"])

    assert set(found("broken_anchor")) == {"/a#nope", "/a#late"}
    assert set(found("broken_asset")) == {"/gone.png", "/gone.js"}


def test_each_likely_pattern_gets_one_probe_up_to_the_limit(site, crawl, found):
    def wiki(visit):
        name = visit.target.partition("id=")[2]
        return html(body=STORY if name == "boots" else f"There is no topic called {name}.")

    def pager(visit):
        return html(body=f"Boots of size {'large' if visit.target.endswith('=2') else 'small'}")

    sections = {f"/section-{letter}/page": html(body=letter) for letter in "abcdefghijkl"}
    site |= {"/wiki": wiki, "/list": pager, "/long/page": Answer(CHATTER * 3), **sections}
    site["/"] = html("/wiki?id=boots", "/wiki?id=socks", "/list?page=1", "/list?page=2", "/long/page", *sections)
    site["/wiki?id=boots"] = html(body=CHATTER)

    crawl()

    assert list(found("soft_404")) == ["/wiki?id=socks"]
    assert len(site.probes) == 11
    assert not any(probe.path.startswith("/long/") for probe in site.probes)
