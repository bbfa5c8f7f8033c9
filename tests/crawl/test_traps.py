import datetime
import random
from urllib.parse import parse_qsl, urlencode

import pytest
from support.site import html, redirect

from render_crawler._extract.gist import leads_elsewhere


def query(visit):
    return dict(parse_qsl(visit.target.partition("?")[2]))


def words(seed):
    pick = random.Random(seed)
    return " ".join("".join(pick.choices("abcdefghij", k=7)) for _ in range(8))


def calendar_with_days(visit):
    day = datetime.date.fromisoformat(visit.path.removeprefix("/cal/"))
    near = [day + datetime.timedelta(days) for days in (-365, -30, -1, 1, 30, 365)]
    return html(*(f"/cal/{other}" for other in near), body=f"<h1>{day:%A, %d %B %Y}</h1>No events.")


def facets(visit):
    chosen = query(visit)
    more = [urlencode({**chosen, name: value}) for name in "abcdef" for value in "1234" if name not in chosen]
    shown = random.Random(visit.target).sample(range(12), 4)
    return html(*(f"/shop?{q}" for q in more), *(f"/item/{n}" for n in shown), body=" ".join(map(words, shown)))


def session_ids(visit):
    pick = random.Random(visit.target)
    token = f"{pick.getrandbits(96):024x}{pick.choice(['', 'a20260105b'])}"
    return html(*(f"/{name}?s=1{token}" for name in "abc"))


TRAPS = {
    "counter": ("/m?n=0", lambda v: html(f"/m?n={int(query(v)['n']) + 1}", body=f"Page {query(v)['n']}: nothing")),
    "calendar": ("/cal/2026-01-05", calendar_with_days),
    "facets": ("/shop", lambda v: facets(v) if v.path == "/shop" else html(body=words(v.path))),
    "session-ids": ("/a", session_ids),
    "repeating-path": ("/a/", lambda v: html("more/", body=words(v.path))),
    "branching-path": ("/a/", html("one/", "two/", "three/", "four/")),
    "nested-query": ("/login", lambda v: html("/login?" + urlencode({"next": v.target}), body=words(v.target))),
    "redirects": ("/hop/0", lambda v: redirect(f"/hop/{int(v.path[5:]) + 1}")),
}


@pytest.mark.parametrize("name", TRAPS)
def test_the_trap_ends_by_itself(site, crawl, name):
    entrance, site.otherwise = TRAPS[name]
    site["/"] = html(entrance)

    result = crawl(max_pages=700)

    assert result.reason == "finished" and "trap" in result.skipped.values()


def test_include_and_no_traps_override_the_verdict(site, crawl):
    site["/"], site.otherwise = html("/m?n=0"), TRAPS["counter"][1]

    assert len(crawl().ok) < 110
    assert len(crawl(include="/m", max_pages=120).ok) == 120
    assert len(crawl(no_traps=True, max_pages=130).ok) == 130


def numbered(visit):
    return int(visit.target.rpartition("=")[2].rpartition("/")[2])


HONEST = {
    "serial": (["/part/0"], lambda v: html(f"/part/{min(numbered(v) + 1, 249)}", body=words(v.path)), 250),
    "comic": (["/n/0"], lambda v: html(f"/n/{min(numbered(v) + 1, 249)}", body=f"<img src=/i/{numbered(v)}.png>"), 250),
    "bare-pagination": (
        ["/list?page=0"],
        lambda v: (
            html(f"/list?page={min(numbered(v) + 1, 149)}", f"/item/{numbered(v)}") if v.path == "/list" else html()
        ),
        300,
    ),
    "articles-behind-one-script": (
        ["/i.php?option=c&view=list&menu=5&id=0"],
        lambda v: html(
            *(f"/i.php?option=c&view=item&menu=5&id={n}" for n in range(300) if "list" in v.target),
            body=words(v.target),
        ),
        301,
    ),
    "page-tokens": (
        [f"/orders?pageToken={0:020}"],
        lambda v: (
            html(f"/orders?pageToken={min(numbered(v) + 1, 19):020}", f"/order/{numbered(v):020}")
            if v.path == "/orders"
            else html()
        ),
        40,
    ),
    "gallery": (["/g/0"], lambda v: html(f"/g/{min(numbered(v) + 1, 149)}", body=f"<img src=/i?u={v.path}>"), 150),
    "identical-items": ([f"/item?id={n}&lang=en" for n in range(300)], html(), 300),
    "random-ids": (
        [f"/doc/{0:020}"],
        lambda v: html(f"/doc/{min(numbered(v) + 1, 199):020}", body=words(v.path)),
        200,
    ),
    "daily-archive": (
        ["/2020/01/01/0"],
        lambda v: html(f"/2020/01/01/{min(numbered(v) + 1, 249)}", body=words(v.path)),
        250,
    ),
}


@pytest.mark.parametrize("name", HONEST)
def test_a_long_honest_site_is_no_trap(site, crawl, name):
    entrances, site.otherwise, pages = HONEST[name]
    site["/"] = html(*entrances)

    result = crawl()

    assert (len(result.ok), result.skipped) == (pages + 1, {})


def test_digits_in_a_token_are_no_date():
    plain, dated = (
        leads_elsewhere("http://a.test/", [f"http://a.test/b?s={t}"]) for t in ("1f" * 10, "a20260105b" * 2)
    )

    assert plain == dated == {"http://a.test/b?s="}
