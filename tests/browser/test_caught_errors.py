"""Crashes that a page catches and hands to console.error."""

from support.site import Answer, api, html

CRASH = "try { undefined.user } catch (error) { console.error('ERROR', error) }"
MESSAGE = "TypeError: Cannot read properties of undefined (reading 'user')"
NO_MISTAKES = """
    console.error('TypeError: only text', new Error('on purpose'), new (class extends TypeError {})('mine'), null);
    fetch('/cut-off', { redirect: 'error' }).catch(console.error);
    import('nowhere').catch(console.error);"""
LOOKS_FOR_A_WATCHER = """
    const bait = new TypeError('bait');
    Object.defineProperty(bait, 'stack', { get() { if (new Error().stack.includes('whereThrown')) link('/seen') } });
    const { proxy, revoke } = Proxy.revocable({}, {});
    revoke();
    console.error(bait, proxy);
    if (console.error.name != 'error' || !`${console.error}`.includes('[native code]')) link('/seen');"""


def test_a_logged_mistake_of_the_site_itself_is_an_error_once(site, crawl):
    other_domain = site.url("/widget.js").replace("127.0.0.1", "localhost")
    pages = {
        "/caught": html(script=CRASH + CRASH),
        "/rethrown": html(script="try { undefined.user } catch (error) { console.error(error); throw error }"),
        "/on-purpose": html(script=NO_MISTAKES),
        "/widget": html(body=f"<p>This page has its own text.</p><script src={other_domain}></script>"),
        "/app-from-a-cdn": html(body=f"<div id=app></div><script src={other_domain}></script>"),
        "/blocked": html(script="fetch('/secret').catch(() => {}).then((r) => r.json()).catch(console.error)"),
        "/wary": html(script=LOOKS_FOR_A_WATCHER),
    }
    site |= {"/": html(*pages), "/widget.js": Answer(CRASH, content_type="text/javascript"), "/secret": api(), **pages}
    site["/cut-off"] = Answer("", status=302, headers={"Location": "/"})

    found = crawl(block="secret").pages

    assert {path: page.js_errors for path, page in found.items() if page.js_errors} == {
        "/caught": [f"Caught {MESSAGE}"],
        "/rethrown": [f"Uncaught {MESSAGE}"],
        "/app-from-a-cdn": [f"Caught {MESSAGE}"],
    }
    assert found["/caught"].audit.error_sources[f"Caught {MESSAGE}"].startswith(site.url("/caught:"))
    assert site.asked("/widget.js") and "/seen" not in found
