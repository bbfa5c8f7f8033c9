"""Parts of sites, some finite and some endless, and a layout with the menus and footers that real sites have.

A part is a function of a request. It answers with `Content`, with a path to redirect to, or with None for "not found".
"""

import base64
import calendar
import datetime
import random
import string
import uuid
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, urlencode

BASE_36 = string.digits + string.ascii_lowercase
COLOURS = "red green blue black white".split()
FILTERS = {
    "colour": COLOURS,
    "size": "small medium large huge".split(),
    "cloth": "wool linen cotton silk".split(),
    "fit": "slim loose tall".split(),
    "sort": "cheap dear newest".split(),
    "brand": "acme zenith orbit lotus".split(),
}


@dataclass
class Content:
    body: str
    links: list[str] = field(default_factory=list)
    title: str = ""


@dataclass
class Request:
    # The part's own folder, such as `/gallery`, and all of the address after it.
    root: str
    rest: str
    # Gives other values on each load.
    chance: random.Random

    @property
    def query(self):
        return dict(parse_qsl(self.rest.partition("?")[2]))

    @property
    def segments(self):
        return [segment for segment in self.rest.partition("?")[0].split("/") if segment]

    @property
    def number(self):
        """The one that ends the address."""
        ending = self.rest.rstrip("/").rpartition("=")[2].rpartition("/")[2]
        return int(ending) if ending.lstrip("-").isdigit() else 0

    def token(self, size=18):
        return base64.urlsafe_b64encode(self.chance.randbytes(size)).decode().rstrip("=")

    def timestamp(self):
        return 1_790_000_000_000 + self.chance.getrandbits(30)


def words(seed, count=12):
    pick = random.Random(str(seed))
    return " ".join("".join(pick.choices("abcdefghijklmnop", k=6)) for _ in range(count))


def uuid_of(seed):
    return str(uuid.UUID(int=random.Random(str(seed)).getrandbits(128), version=4))


# ---- Endless parts


def month_calendar(request):
    year, month = divmod(request.number + 24_000, 12)
    weeks = calendar.monthcalendar(year, month + 1)
    rows = "".join(f"<tr>{''.join(f'<td>{day or str()}' for day in week)}" for week in weeks)
    links = [f"{request.root}?month={request.number + step}" for step in (-1, 1)]
    return Content(f"<h1>{calendar.month_name[month + 1]} {year}</h1><table>{rows}</table>No events.", links)


def day_calendar(request):
    day = datetime.date(*map(int, request.segments or (2026, 1, 5)))
    near = [day + datetime.timedelta(days) for days in (-365, -30, -7, -1, 1, 7, 30, 365)]
    links = [f"{request.root}/{other:%Y/%m/%d}/" for other in near]
    return Content(f"<h1>{day:%A, %d %B %Y}</h1>Nothing is on.", links, title=f"What's on, {day:%d.%m.%Y}")


def calendar_with_empty_days(request):
    if "day" in request.query:
        return Content(f"Day {request.number}: <a href='/login?next={quote(request.rest)}'>add an event</a>")
    months = "styczeń luty marzec kwiecień maj czerwiec lipiec sierpień wrzesień październik listopad grudzień".split()
    days = [f"{request.root}?m={request.number}&day={day}" for day in range(1, 29)]
    export = f"{request.root}/print-{request.number}.pdf"
    return Content(f"<h2>{months[request.number % 12]}</h2>", [*days, export, f"{request.root}?m={request.number + 1}"])


def calendar_that_redirects(request):
    if not request.rest.endswith("/"):
        return f"{request.root}{request.rest}/"
    return Content(f"Week {request.number} is free", [f"{request.root}/{request.number + 1}"])


def pager_with_languages(request):
    language = request.segments[0] if request.segments else "en"
    texts = {"en": "No results", "de": "Keine Treffer", "fr": "Aucun résultat", "es": "Sin resultados"}
    page = request.number
    links = [f"{request.root}/{other}/news?page={page}" for other in texts]
    links += [f"{request.root}/{language}/news?page={page + step}" for step in (1, 2, 3)]
    return Content(f"{texts[language]} <p>Showing {10 * page + 1}-{10 * page + 10} of 0</p>", links)


def pager_with_sign_in(request):
    here = quote(request.root + request.rest, safe="")
    links = [f"{request.root}/{name}?next={here}" for name in ("login", "register")]
    if "next" in request.query:
        return Content(f"Please {request.segments[0]}", links)
    return Content(f"Page {request.number} is empty", [*links, f"{request.root}/page/{request.number + 1}"])


def pager_with_random_picks(request):
    picks = "".join(f"<li>{words(pick, 3)}" for pick in request.chance.sample(range(25), 3))
    logo = f"<img src='/logo.png?v={request.timestamp()}'>"
    return Content(f"{logo}Try these:<ul>{picks}</ul>", [f"{request.root}?offset={request.number + 20}"])


def with_new_token(make_token, address):
    def part(request):
        token = make_token(request)
        name = next((name for name in COLOURS if name in request.segments), "start")
        links = [address.format(root=request.root, name=other, token=token) for other in COLOURS]
        return Content(f"<p>{words((request.root, name))}</p>", links)

    return part


def facets_in_the_query(request):
    chosen = request.query
    more = [{**chosen, name: value} for name in FILTERS if name not in chosen for value in FILTERS[name]]
    return _products(request, list(chosen.values()), [f"{request.root}?{urlencode(query)}" for query in more])


def facets_in_the_path(request):
    chosen = request.segments
    unused = [values for values in list(FILTERS.values())[:5] if set(values).isdisjoint(chosen)]
    more = ["/".join([request.root, *chosen, value]) for values in unused for value in values]
    return _products(request, chosen, more)


def _products(request, chosen, links):
    shown = random.Random(request.rest).sample(range(30), 8)
    cards = "".join(f"<li><img src=/p/{n}.jpg><b>{words(n, 2)}</b><i>${n + 9}.99</i>" for n in shown)
    return Content(f"<h1>{' '.join(chosen)} shirts</h1><ul>{cards}</ul>", links)


def wrong_relative_links(request):
    if not request.rest:
        return f"{request.root}/"
    return Content(f"Sorry, {request.root}{request.rest} was not found.", ["news/", "about/", "shop/"])


def endless_redirects(request):
    return f"{request.root}/{request.number + 1}"


ENDLESS = {
    part.__name__: part
    for part in (
        month_calendar,
        day_calendar,
        calendar_with_empty_days,
        calendar_that_redirects,
        pager_with_languages,
        pager_with_sign_in,
        pager_with_random_picks,
        facets_in_the_query,
        facets_in_the_path,
        wrong_relative_links,
        endless_redirects,
    )
} | {
    "base64_sessions": with_new_token(Request.token, "{root}/{name}?s={token}"),
    "short_sessions": with_new_token(lambda request: request.token(4), "{root}/{name}?u={token}"),
    "sessions_in_the_path": with_new_token(lambda request: request.chance.randbytes(12).hex(), "{root}/{token}/{name}"),
    "timestamps": with_new_token(Request.timestamp, "{root}/{name}?_={token}"),
}  # fmt: skip


# ---- Finite parts. Each is a table from the rest of an address to its content, and is longer than any budget.

LENGTH = 230


def chain(address, body, length=LENGTH):
    """Pages that only a "next" link leads to."""

    def pages(root):
        rests = ["", *(address(n) for n in range(1, length))]
        links = [[root + rest] for rest in rests[1:]] + [[]]
        return {rest: Content(body(f"{root}{n}", n), links[n]) for n, rest in enumerate(rests)}

    return pages


def gallery(picture):
    return chain(lambda n: f"/{n}", lambda seed, n: f"Photo {n} of {LENGTH} {picture(seed, n)}")


def _readings(seed, _n):
    pick = random.Random(seed)
    rows = (f"<tr><th>{name}<td>{pick.uniform(0, 900):.1f}" for name in ("Rain", "Wind", "Sun"))
    return f"<table>{''.join(rows)}</table>"


def _draw(seed, _n):
    return ", ".join(str(number) for number in random.Random(seed).sample(range(99), 6))


def verses(root):
    rests = [f"?tr=kjv&book=1&ch={chapter}&v={verse}" for chapter in range(15) for verse in range(16)]
    return {"": Content("Verses", [root + rest for rest in rests])} | {rest: Content(words(rest)) for rest in rests}


def bare_lists(root):
    """Only the items show anything."""
    pages = chain(lambda n: f"?page={n}", lambda seed, n: "Results")(root)
    for n, content in enumerate(list(pages.values())):
        content.links.append(f"{root}/{uuid_of(n)}")
        pages[f"/{uuid_of(n)}"] = Content(words((root, n)))
    return pages


def numbered_tree(root):
    size = 3 * LENGTH
    children = lambda n: [f"{root}/{child}" for child in range(2 * n + 1, 2 * n + 3) if child < size]  # noqa: E731
    return {f"/{n}" if n else "": Content(f"Entry {n}", children(n)) for n in range(size)}


def manual_in_versions(root):
    """Each version has the same text."""
    names = [words((root, n), 1) for n in range(60)]
    versions = [f"/{version}.0" for version in range(1, 9)]
    pages = {"": Content("Versions", [f"{root}{version}/{names[0]}" for version in versions])}
    for version in versions:
        for n, name in enumerate(names):
            pages[f"{version}/{name}"] = Content(words(name), [f"{root}{version}/{names[(n + 1) % len(names)]}"])
    return pages


FINITE = {
    "dated_posts": chain(lambda n: f"/2020/01/{n % 28 + 1:02}/post-{n}/", lambda seed, n: words(seed)),
    "posts_with_a_gap": chain(lambda n: f"/{1700 + n}_Race", lambda seed, n: words(seed) if n > 120 else "Not held"),
    "results_under_uuids": chain(lambda n: f"?id={uuid_of(n)}", lambda seed, n: words(seed) if n > 40 else "Pending"),
    "deep_folders": chain(lambda n: "/sub" * n, lambda seed, n: words(seed), length=50),
    "readings": chain(lambda n: f"?date={datetime.date(2020, 1, 1) + datetime.timedelta(n)}", _readings),
    "prices": chain(lambda n: f"?lot={n}", lambda seed, n: f"Sold for €{random.Random(seed).randrange(99_999)}"),
    "lottery": chain(lambda n: f"?draw={n}", _draw),
    "documents": chain(lambda n: f"?p={n}", lambda seed, n: f"<a href=/files/{uuid_of(seed)}.pdf>Download</a>"),
    "chinese": chain(lambda n: f"/{n}", lambda seed, n: f"第{n}章{chr(0x4E00 + n)}{chr(0x5E00 + n)}2026年"),
    "long_picture_names": gallery(lambda seed, n: f"<img src=/img/{1_700_000_000_000 + 977 * n}.jpg>"),
    "pictures_by_id": gallery(lambda seed, n: f"<img src='/image?id={uuid_of(seed)}&t={1_790_000_000 + n}'>"),
    "lazy_pictures": gallery(lambda seed, n: f"<img src=/blank.gif data-src=/lazy/{n}.jpg>"),
    "picture_sources": gallery(lambda seed, n: f"<picture><source srcset='/s/{n}.webp 2x'><img></picture>"),
    "backgrounds": gallery(lambda seed, n: f"<div style=\"background: url('/b/{n}.jpg')\"></div>"),
    "films": gallery(lambda seed, n: f"<iframe src=https://films.test/embed/{uuid_of(seed)}></iframe>"),
    "verses": verses,
    "bare_lists": bare_lists,
    "numbered_tree": numbered_tree,
    "manual_in_versions": manual_in_versions,
}  # fmt: skip


# ---- The layout


def _moment(request):
    return datetime.datetime.fromtimestamp(request.timestamp() / 1000, datetime.UTC)


_FOOTERS = (
    lambda request: "© 2026 A site",
    lambda request: f"Generated in {request.chance.random():.4f} s with {request.chance.randrange(99)} queries",
    lambda request: f"Visitor no. {request.chance.getrandbits(24):,}, at {_moment(request).isoformat()}",
    lambda request: f"Served by web-{request.chance.randrange(9)} ({request.token()}, {uuid_of(request.token())})",
    lambda request: f"Request ID: {request.token(6)} <img width=1 height=1 src=/count/{request.token()}.gif>",
    lambda request: f"Build <code>{''.join(request.chance.choices(BASE_36, k=11))}</code>",
    lambda request: f"<aside>See also {words(request.chance.random(), 3)}</aside>",
    lambda request: f"Ref {request.token(6)}",
    lambda request: f"<aside>Quote of the moment: {words(request.chance.randrange(12))}</aside>",
)


class Layout:
    def __init__(self, pick, menu_links):
        items = [f"<a href={link}>{words(link, 2)}</a>" for link in menu_links]
        items.append(f"<p>{words('menu', pick.choice([0, 20, 300]))}</p>")
        menu_tag, self._footer_tag, self._main_tag = (pick.choice([tag, "div"]) for tag in ("nav", "footer", "main"))
        self._menu = f"<{menu_tag}>{''.join(items)}</{menu_tag}>"
        self._footers = pick.sample(_FOOTERS, 2)

    def html(self, content, request):
        links = "".join(f'<a href="{link}">more</a>' for link in content.links)
        footer = " ".join(footer(request) for footer in self._footers)
        return (
            f"<!doctype html><title>{content.title} A site</title>{self._menu}"
            f"<{self._main_tag}>{content.body}{links}</{self._main_tag}>"
            f"<{self._footer_tag}>{footer}</{self._footer_tag}>"
        )
