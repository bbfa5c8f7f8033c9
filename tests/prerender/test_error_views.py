"""Error views whose words we do not know, and short pages that are none."""

import json

from prerender.builds import build, read_files

ICON = '<svg width="9" height="9"><text>!</text></svg>'
ERROR_VIEWS = {
    "/locked": '<div class="ui-result ui-result-is-403"><p>对不起，您没有访问该资源的权限</p></div>',
    "/down": f'<div><div class="result-icon-500">{ICON}</div><p>Sunucuda bir sorun var</p></div>',
    "/orders": '<h1>Ordrar</h1><p class="alert alert-danger">Kunde inte hämta dina ordrar</p>',
    "/sent": "<shop-error-page><p>Coś poszło nie tak</p></shop-error-page>",
    "/exception/500": "<p>서버에 문제가 있습니다</p>",
}
MISSING = {"/boots": '<div class="NotFound_root__x1"><p>상품을 찾을 수 없습니다</p></div>'}
GOOD_VIEWS = {
    "/cars/500": '<h1>Fiat</h1><p class="text-red-500">En liten bil för staden</p>',
    "/basket": '<p role="alert">Varukorgen är tom just nu</p>',
    "/liked": '<div><svg class="text-error" width="9" height="9"></svg><p>Dina favoriter</p></div>',
    "/components/error": "<p>Så visar du ett meddelande</p>",
    "/sign-up": '<form><input><p class="field-error">Ange din e-postadress här</p></form>',
    "/thanks": '<div class="error-boundary"><p>Tack för din beställning</p></div>',
    "/hours": '<p>Öppet varje dag från nio till fem</p><p class="error" hidden>Öppet varje dag från nio till</p>',
    "/stock": '<p>Vi har stövlar i alla storlekar</p><p class="text-error">Få kvar</p>',
}


def drawing(markup_by_path):
    return {path: f"draw({json.dumps(f'<main>{markup}</main>')})" for path, markup in markup_by_path.items()}


def written_routes():
    return {f"/{name.removesuffix('.html')}" for name in read_files("out") if name.endswith(".html")}


def test_markup_and_addresses_tell_error_views_in_any_language(cli):
    build(drawing(ERROR_VIEWS | MISSING | GOOD_VIEWS))

    said = cli("prerender", "./dist", "-o", "out", code=3).stdout

    assert written_routes() == {"/index", "/200", "/404", *GOOD_VIEWS}
    assert [path for path in ERROR_VIEWS if f"{path}: it shows an error" not in said] == []
    assert "no such page (1)\n  /boots\n" in said


def test_a_view_that_crashes_inside_its_layout_keeps_the_shell(cli):
    logs = "try { undefined.%s } catch (error) { console.error(error) }"
    views = {
        "/guide": "show('Guide')",
        "/orders": f"draw(''); {logs % 'orders'}",
        "/invoices": f"draw('<p>문제가 발생했습니다. 나중에 다시 시도하세요.</p>'); {logs % 'invoices'}",
        "/contact": "draw('<p>Write to us at the old mill</p>'); setTimeout(() => undefined.map)",
    }
    layout = "<p>Fernway has sold boots, maps and coats to the walkers of these fells for many years.</p>"
    draw = f"app.innerHTML = '<div>{layout}' + html.replaceAll('main>', 'div>') + '</div>'"
    own_text = "views['/guide'] = () => { draw(`<h1>Guide</h1><p>${WORDS}</p>`); " + logs % "chat" + " }"
    build(views, links=["/guide?from=home"], draw=draw, start=f"{own_text}; {logs % 'everywhere'}; route()")

    said = " ".join(cli("prerender", "./dist", "-o", "out", code=3).stdout.split())

    assert written_routes() >= {"/guide", "/contact"}
    assert written_routes().isdisjoint({"/orders", "/invoices"})
    assert "/orders: it shows little more than the layout after a script error: Caught TypeError" in said
    assert "(reading 'invoices')" in said
