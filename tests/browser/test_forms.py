"""The addresses of forms, as served, as live, and as the browser itself sends them."""

from urllib.parse import parse_qsl

import pytest
from support.results import Result
from support.site import Answer, Site, html, redirect

from render_crawler import crawl_sync

SELECT = "<select name=s><option>a<option value=b>B</select>"
RADIOS = "<input type=radio name=r value=1><input type=radio name=r value=2>"

# Each: the form, and its addresses. The first is where its first button, or Enter, leads.
FORMS = {
    "one-choice-at-a-time": (f"<form action='/f?old=1'>{SELECT}{RADIOS}</form>", ["/f?s=a", "/f?s=a&r=1", "/f?s=b", "/f?s=a&r=2"]),
    "fields": (
        "<form action=/f><input name=q value='a b&~*é'><input name=off disabled><input value=nameless><input type=checkbox name=c checked><input type=checkbox name=d>"
        "<fieldset disabled><input name=x></fieldset><textarea name=t>1\n2</textarea><input type=range name=n max=9><input type=reset name=z></form>",
        ["/f?q=a+b%26%7E*%C3%A9&c=on&t=1%0D%0A2&n=5"],
    ),
    "options": (
        "<form action=/f><select name=s><option disabled selected>Choose<optgroup disabled><option>x</optgroup><option> a  b </select><select name=m multiple><option selected>1<option selected>2<option>3</select></form>",
        ["/f?m=1&m=2", "/f?s=a+b&m=1&m=2", "/f?m=3"],
    ),
    "buttons": (
        "<form action=/f><button name=go value=1>Go</button><input name=q><input type=image name=map alt=Map><input type=submit formaction=/g>"
        "<button formmethod=post>Other</button><button name=do value=x>Delete all</button></form>",
        ["/f?go=1&q=", "/f?q=&map.x=0&map.y=0", "/g?q="],
    ),
    "owners": ("<input form=f name=a><form id=f action=/f><input name=b><input form=none name=c></form>", ["/f?a=&b="]),
    "in-a-table": ("<table><form action=/f><tr><td><input name=q value=1></td></tr></form></table>", ["/f?q=1"]),
    "own-address": ("<base href=/base/><form><input name=q></form>", ["/served/own-address?q="]),
    "other-charset": ("<form action=/f accept-charset='none ISO-8859-1'><input name=q value='é日'></form>", ["/f?q=%E9%26%2326085%3B"]),
    "post": ("<form action=/f method=POST><button formmethod=get>Go</button></form>", []),
    "password": ("<form action=/f><input type=password name=p></form>", []),
    "says-it-changes": ("<form action=/f><input name=mail><button>Subscribe</button></form><form action=/g id=deleteUser></form>", []),
    "bulk-actions": ("<form action=/f><select name=x><option value=0>Choose<option value=1>Move to Trash</select></form>", ["/f?x=0"]),
}  # fmt: skip
SEND = "const form = document.querySelector('form'); form.requestSubmit(form.querySelector('button'))"
SENT = [name for name, (_, addresses) in FORMS.items() if addresses and name != "own-address"]


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    site, log = Site(), tmp_path_factory.mktemp("forms") / "log.jsonl"
    site |= {f"/served/{name}": html(body=form, script=";") for name, (form, _) in FORMS.items()}
    site |= {f"/sent/{name}": html(body=FORMS[name][0], script=f"onload = () => {{ {SEND} }}") for name in SENT}
    site["/"] = html(*(path for path in site if path != "/robots.txt"))
    for _ in crawl_sync(site.url(), output=log, max_depth=1, forms=True):
        pass
    yield Result(log, site.origin)
    site.close()


@pytest.mark.parametrize("name", FORMS)
def test_a_form_gives_the_same_addresses_as_served_and_live(crawled, name):
    links = crawled.links(f"/served/{name}")

    assert {path: (link.via, link.static, link.rendered) for path, link in links.items()} == dict.fromkeys(
        FORMS[name][1], ("form", True, True)
    )


@pytest.mark.parametrize("name", SENT)
def test_the_browser_sends_the_form_to_the_same_address(crawled, name):
    assert crawled.short(crawled.pages[f"/sent/{name}"].redirect_to) == FORMS[name][1][0]


def test_a_form_is_sent_in_the_encoding_of_its_page(site, crawl):
    site["/"] = Answer("<form action=/f><input name=q value=日></form>".encode("sjis"), content_type="text/html; charset=sjis")  # fmt: skip

    assert list(crawl(mode="static", forms=True, max_depth=0).links()) == ["/f?q=%93%FA"]


@pytest.mark.parametrize("action", ["/results", "/redirects"])
def test_a_page_of_results_does_not_multiply_its_form(site, crawl, action):
    def results(visit):
        chosen = dict(parse_qsl(visit.target.partition("?")[2]))
        options = {name: [f"<option {'selected' * (chosen.get(name) == n)}>{n}" for n in "123"] for name in "ab"}
        selects = "".join(f"<select name={name}>{''.join(each)}</select>" for name, each in options.items())
        # A title with the word "a" would repeat a word of the address, and make whichever result came first new.
        return html(body=f"<form action={action}>{selects}</form>", title="Search")

    site |= {"/": results, "/results": results}
    site["/redirects"] = lambda visit: redirect(visit.target.replace("redirects", "results"))

    assert crawl(mode="static", forms=True).ok == {"/", *(f"/results?a={a}&b={b}" for a, b in ("11", "21", "31", "12", "13"))}  # fmt: skip


def test_a_form_with_a_counter_ends_and_one_that_adds_is_not_sent(site, crawl):
    site.otherwise = lambda visit: html(
        body=f"<form action=/next><input type=hidden name=n value={len(site.visits)}></form><form action=/cart/add></form>"
    )

    result = crawl(mode="static", forms=True)

    assert (len(result.ok), sorted(result.skipped.values())) == (6, ["excluded", "trap"])


def test_reports_do_not_blame_scripts_for_a_page_behind_a_form(site, crawl, cli, log):
    site |= {"/": html(body="<form action=/find><input name=q><button>Search</button></form>"), "/find": html("/item")}
    site["/item"] = html(body="An item")
    crawl(forms=True)

    report = cli("compare", log).stdout
    assert "2 can be reached only by a form" in report and "only with JavaScript" not in report
    assert '"Search" (a form in the served HTML)' in cli("why", log, "/item").stdout
    assert "/find" not in cli("export", log, "--format", "sitemap").stdout
