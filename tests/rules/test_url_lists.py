"""A URL list never loses a row in silence: each is read rightly, or refused with its line."""

import gzip
from pathlib import Path

import pytest

from render_crawler import CrawlError
from render_crawler._inputs.config import Config
from render_crawler._inputs.request import make_request
from render_crawler._inputs.url_list import read_url_list

SITE = "https://shop.test"


def listed(content, name="urls.csv", notify=print):
    """`@` stands for the site. The result is the paths, joined by spaces."""
    Path(name).write_bytes(content if isinstance(content, bytes) else content.replace("@", SITE).encode())
    return " ".join(url.removeprefix(SITE) for url in read_url_list(Path(name), notify))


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
        "@/a,1\n@/b,2\n\nurl,clicks\n@/c,3\n",
        "A,@/a\nB,@/b\n\nname,url\nC,@/c\n",
        "Property,@/blog/\n\nname,url\nA,@/a\nB,@/b\nC,@/c\n",
        "Crawl of @/blog/\n@/a\n@/b\n@/c\n",
        "// to check\n@/a\n\u3000@/b\u3000\n@/c\n",
        "og:url,og:title\n@/a,A\n@/b,B\n@/c,C\n",
        'url,outlinks\n@/a,"@/x,@/y\n@/z"\n@/b,\n@/c,\n',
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
        ("url,clicks\n@/a,1\n#REF!,2\n", "line 3: cannot crawl '#REF!'"),
        ('\n["@/a","@/b"]', "line 2: it is JSON"),
        ("@/a\n@/b@/c\n", "line 2.*more than one"),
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
    [
        *["htps://shop.test/a", "https//shop.test", "http:shop.test/a", "http.//shop.test", "https shop.test/a"],
        *["/a", "About/Team.html", "Shop,test/a", "shop..test", "shop.test /a", "Home: @/a"],
    ],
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


def test_a_byte_that_windows_1252_lacks_spoils_no_other():
    assert listed(f"name,url\nA,{SITE}/œuf\n".encode("cp1252").replace(b"A", b"\x81")) == "/%C5%93uf"


@pytest.mark.parametrize(
    "content",
    [
        "Top pages, May\nURL\n@/a,b\n@/c;d\n",
        '"Top pages, May"\n"Landing page","Views"\n"@/a,b","1"\n"@/c;d","2"\n',
        "Final URL\n@/a,b\n@/c;d\n",
    ],
)
def test_a_title_or_a_heading_splits_no_url(content):
    assert listed(content) == "/a,b /c;d"


def test_quotes_and_spaces_in_a_path():
    assert listed('@/say"hi"\n@/my  file.html\n') == "/say%22hi%22 /my%20%20file.html"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("about\n@/a\n", ["line 1, as a heading or a row without a URL: 'about'"]),
        ("id,url\n#1,@/a\n#2,b\n3,\n", ["lines 3, 4, as"]),
        ("id,url\n1,@/a\n" + "2,\n" * 7, ["lines 3, 4, 5, 6, 7 and 2 more"]),
        ("# made in May, by me\nid,url\n\n1,@/a\n,\nid,url\n", []),
    ],
)
def test_a_row_that_is_passed_over_gets_a_notice(content, words):
    notices = []
    assert listed(content, notify=notices.append) == "/a"
    assert all(expected in notice for expected, notice in zip(words, notices, strict=True))


def test_a_sitemap_on_disk():
    xml = f"<urlset><url><loc>{SITE}/a?x=1&amp;y=2</loc></url><sitemap><loc>{SITE}/more.xml</loc></sitemap></urlset>"
    assert listed(xml, "list") == listed(gzip.compress(xml.encode()), "map.xml.gz") == "/a?x=1&y=2 /more.xml"
    assert make_request(["map.xml.gz"], {}, Config()).targets.seeds == (f"{SITE}/a?x=1&y=2", f"{SITE}/more.xml")
    with pytest.raises(CrawlError, match="1 entry without a usable address, such as '/b'"):
        listed("<urlset><url><loc>@/a</loc></url><url><loc>/b</loc></url></urlset>")
