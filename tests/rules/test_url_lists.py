"""A URL list never loses a row in silence: each is read rightly, or refused with its line."""

import csv
import gzip
import io
import random
from pathlib import Path

import pytest

from render_crawler import CrawlError
from render_crawler._inputs.config import Config
from render_crawler._inputs.request import make_request
from render_crawler._inputs.url_list import read_url_list

SITE = "https://shop.test"


def listed(content, name="urls.csv"):
    """`@` stands for the site. The result is the paths, joined by spaces."""
    Path(name).write_bytes(content if isinstance(content, bytes) else content.replace("@", SITE).encode())
    return " ".join(url.removeprefix(SITE) for url in read_url_list(Path(name)))


@pytest.mark.parametrize(
    "content",
    [
        "Order,url\n#1001,@/a\n#1002,@/b\n7,@/c\n",
        "Order,url\n#1001,@/a\n#1002,@/b\n#N/A,@/c\n",
        "#1;@/a\n#2;@/b\n#3;@/c\n",
        '#tag,Note,URL\n#red,"two\nlines",@/a\n#,,@/b\n#blue,,@/c\n',
        "# of clicks,Referrer,URL\n1,@/x,@/a\n2,@/y,@/b\n3,@/z,@/c\n",
        '# Exported from @/, "in May\n# ----\nname,url\nA,@/a\n# more, "later\nB,@/b\n"C",@/c\n',
        "url,name\n@/a,A\n#@/old,Old\n# @/older,Old\n@/b,B\n@/c,C\n",
        "# see, @/x\n# also, @/y\n#@/z\n@/a\n@/b # one, two\n@/c #three\n",
        "@/a # one, two\n@/b # three, four\n@/c # five, six\n",
        "@/a,Red shoes\n@/b,Boots\n@/c,Hats\n",
        "url,note\n@/a,new\n@/b\n@/c\n",
        "@/a\n@/b\tnew\n@/c\n",
        'url,note\n@/a,"see also\n@/x\nand more"\n@/b,55" wide\n@/c,"5" by 4\n',
        "url,note\n@/a,Shoes, red\n@/b,x\n@/c,y\n",
        pytest.param(f"text,url\n{'word ' * 60_000},@/a\nx,@/b\ny,@/c\n", id="a huge cell"),
        "@/a,1\n@/b,2\nurl,clicks\n@/c,3\n",
        "url,clicks\n@/a,1\nurl,clicks\n@/b,2\n@/c,3\n",
        "Site,@/\nname,url\nA,@/a\nB,@/b\nC,@/c\n",
        "Pages of @/ in May\nZiel\n@/a\n@/b\n@/c\n",
        "page.url,views\n@/a,1\n@/b,2\n@/c,3\n",
        '"name,url"\n"A,@/a"\n"""B, too"",@/b"\n"C,@/c"\n',
        "url,logo\nshop.test/a,@/1.png\nshop.test/b,@/2.png\nshop.test/c,@/3.png\n",
        "\u200e@/a\n“@/b”\n@/c\n\x1a",
    ],
)
def test_every_row_is_read(content):
    assert listed(content) == "/a /b /c"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('name,url\nA,@/a\n"Big TV,@/b\nC,@/c\n', "line 3: a quote"),
        ('name,url\n"Big TV,@/a\nB,@/b\n', "line 2: a quote"),
        ('name,url\nA,@/a\n"Big TV,@/b\nC,@/c\nTV 55",@/d\nE,@/e\n', "line 3: a quote"),
        ('name,url\nA,@/a\n"Big TV,@/b\n"C, too",@/c\nE,@/e\n', "line 3: a quote"),
        ('url\tname\n@/a\t"Big TV\n@/b\tTV 55"\n@/c\tC\n', "line 2: a quote"),
        ('url,name\n@/a,A\n"@/b,B', "line 3: a quote"),
        ('name,url,size\nA,@/a,1\n"TV,@/b,55"\n', "line 3"),
        ("name,url\nA,@/a\n@/b\nC,@/c\n", "line 3: column 2 has no URL"),
        ("name,url\nA,@/a\nB;@/b\nC,@/c\n", "line 3"),
        ("name,url\nA,@/a\n# B,@/b\n", "line 3: it may be a comment"),
        ("name,url\nA,@/a\n#2,htps:/shop.test/b\n", "line 3"),
        ("Shoes, red,@/a\nB,@/b\nC,@/c\n", "line 1"),
        ("url,name\n@/a,A\n@/map/1,2,B\n@/c,C\n", "line 3: the ','"),
        ("name,url\nA,@/a?x=1,2\n", "line 2: the ','"),
        ("@/a,200\n@/b,404\n", "line 1.*Add a header"),
        ("@/a\n@/b,new\n@/c\n", "line 2.*Add a header"),
        ("@/a\n@/b @/c\n", "line 2.*more than one"),
        ("url,image\n/a,@/1.png\n/b,@/2.png\n", "line 2.*no host"),
        (f"{SITE}/é\n".encode() + f"{SITE}/ü\n".encode("cp1252"), "line 1.*mixes encodings"),
    ],
)
def test_a_doubtful_row_is_refused_with_its_line(content, words):
    with pytest.raises(CrawlError, match=words):
        listed(content)


@pytest.mark.parametrize("other_cells", ["", ";12 clicks"])
@pytest.mark.parametrize(
    "first",
    ["htps://shop.test/a", "https//shop.test", "http:shop.test/a", "/a", "shop,test/a", "shop..test", "Home: @/a"],
)
def test_a_mistyped_first_url_is_no_header(first, other_cells):
    with pytest.raises(CrawlError, match="line 1"):
        listed("".join(f"{url}{other_cells}\n" for url in [first, "@/b", "@/c"]))


@pytest.mark.parametrize(
    "content",
    [
        f"\ufeffname,url\nA,{SITE}/é\n".encode().replace(b"A", b"\xe4"),
        f"{SITE}/é\n# ".encode("utf-16") + b"x",
    ],
)
def test_a_byte_order_mark_holds_though_some_bytes_do_not_fit(content):
    assert listed(content) == "/%C3%A9"


def test_a_sitemap_on_disk():
    xml = f"<urlset><url><loc>{SITE}/a?x=1&amp;y=2</loc></url><sitemap><loc>{SITE}/more.xml</loc></sitemap></urlset>"
    assert listed(xml, "list") == listed(gzip.compress(xml.encode()), "map.xml.gz") == "/a?x=1&y=2 /more.xml"
    assert make_request(["map.xml.gz"], {}, Config()).targets.seeds == (f"{SITE}/a?x=1&y=2", f"{SITE}/more.xml")
    with pytest.raises(CrawlError, match="1 entry without a usable address, such as '/b'"):
        listed("<urlset><url><loc>@/a</loc></url><url><loc>/b</loc></url></urlset>")


CELLS = ["", "12", "1,5", "#7", "# 1", "#N/A", "Red shoes", 'TV 55"', '"Best" buy', "a;b|c", "two\nlines", "é\tü", "=1"]


def random_table(pick):
    """As a spreadsheet writes it, with the paths that it lists."""
    width = pick.randint(2, 5)
    column = pick.randrange(width)
    paths = [f"/page-{number}" for number in range(pick.randint(2, 8))]
    rows = [[f"@{path}" if index == column else pick.choice(CELLS) for index in range(width)] for path in paths]
    if pick.random() < 0.7:
        rows.insert(0, ["URL" if index == column else pick.choice(["#", "Name", "# of"]) for index in range(width)])
    text = io.StringIO()
    quoting = pick.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=pick.choice(",;\t|"), quoting=quoting).writerows(rows)
    return text.getvalue(), paths


def test_random_tables_with_a_stray_quote_lose_no_row():
    pick = random.Random(1)
    tables_read = 0
    for _ in range(1_000):
        text, paths = random_table(pick)
        if pick.random() < 0.5:
            place = pick.choice([index + 1 for index, character in enumerate(text) if character in "\n,;\t|"])
            text = f'{text[:place]}"{text[place:]}'
        try:
            assert listed(text) == " ".join(paths), text
            tables_read += 1
        except CrawlError as error:
            assert "line" in str(error) or "columns" in str(error), text
    assert tables_read > 400


def test_random_bytes_give_urls_or_a_message():
    pick = random.Random(2)
    pieces = [bytes([byte]) for byte in b'",;\t|#\n\r \0\xe9']
    pieces += [SITE.encode(), b"url", b"a.de", b"sep=", b"\xff\xfe", b"\xef\xbb\xbf", b"<urlset>", b"http://[", b"/x"]
    for _ in range(1_500):
        Path("list").write_bytes(b"".join(pick.choices(pieces, k=pick.randint(0, 12))))
        try:
            urls = read_url_list(Path("list"))
        except CrawlError:
            continue
        assert urls and all(url.startswith("http") for url in urls)
