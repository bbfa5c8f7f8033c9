"""URL lists and config files, as people save them."""

from pathlib import Path

import pytest

from render_crawler import CrawlError
from render_crawler._inputs.config import find_config, read_config
from render_crawler._inputs.text import read_text
from render_crawler._inputs.url_list import read_url_list

A, B = "https://shop.test/a?x=1,2", "https://shop.test/%C3%A9"
E = "https://shop.test/é"


def listed(content):
    Path("list").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_url_list(Path("list"), print)


@pytest.mark.parametrize(
    "content",
    [
        f"\ufeff{A}\r\n\r\n  {E} \r\n",
        f"{A}\r{E}",
        f"{A}\r\n{E}\r\n".encode("utf-16"),
        f"{A}\n{E}\n".encode("utf-16-le"),
        f"# mine\n{A.removeprefix('https://')}\n{E.replace('https', 'HTTPS')}  # the second",
        f'url\n"{A}"\n"{E}"\n',
        f'Top pages of shop.test, May\n\nTitle;Address;Clicks\n"One; two";{A};1,5\nCafé;{E};2\nTotal;;3,5\n'.encode(
            "cp1252"
        ),
        f'sep=,\nrank,url\n1,"{A}"\n2,{E}\n',
        f"{A}\t12\n{E}\t7\n",
        f"Referrer|URL\nhttps://x.test/|{A}\nhttps://y.test/|{E}\n",
    ],
)
def test_url_lists(content):
    assert listed(content) == [A, B]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "a.de/é",
        "a.de/ü\n",
        "a.de/€",
        "a.de/£5\n",
        "BMW.de\n",
        "http://127.0.0.1:45678/p/456\n",
        "# ©\n[crawl]\nexclude = ['^.*[?&]x=']\n",
        '{"cookies": []}',
        "",
    ],
)
def test_short_files_are_read_exactly(text, encoding):
    Path("file").write_bytes(text.encode(encoding))
    assert read_text(Path("file"), "--input-file") == text


@pytest.mark.parametrize("encoding", ["utf-16-be", "utf-32-be"])
def test_big_endian_files_with_a_mark(encoding):
    assert listed(f"\ufeff{A}\n{E}\n".encode(encoding)) == [A, B]


def test_titles_in_another_legacy_encoding_do_not_hide_the_urls():
    assert listed(f"題名;url\nテスト、;{A}\n".encode("shift_jis")) == [A]


def test_an_empty_file_prints_no_warning(cli):
    said = cli("-i", "-", input="", code=2).stderr
    assert said == "Error: The input holds no URL. Give one address per line, such as https://example.com/page.\n"


def test_commas_inside_the_urls_of_a_plain_list_stay():
    urls = ["https://shop.test/map/1,2", "https://shop.test/map/3,4"]
    assert listed("\n".join(urls)) == urls


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (f"{A}\nhttp://exa mple\n", "line 2"),
        (f"{A}\n\n/relative\n", "line 3"),
        (f"from;to\n{A};{E}\n", "columns 1 and 2"),
        ("nothing here\n", "holds no URL"),
        (b"PK\x03\x04\x00\x00\x08workbook", "not a text file"),
    ],
)
def test_a_list_that_cannot_be_read_names_the_place(content, words):
    with pytest.raises(CrawlError, match=words):
        listed(content)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_config_files_from_windows_editors(encoding):
    Path("playwright.config.toml").write_bytes(
        "# café\r\n[crawl]\r\ndelay = '250ms'\r\nexclude = 'é'\r\n".encode(encoding)
    )
    assert find_config(None).crawl == {"delay": 0.25, "exclude": ("é",)}


@pytest.mark.parametrize(
    "content",
    [
        "[browser]\nexecutable_path = '/bin/sh'",
        "[browser]\nargs = ['--renderer-cmd-prefix=sh']",
        "[crawl]\nproxy = 'http://proxy.test'",
        "[crawl]\noutput = 'notes.txt'",
        "[crawl]\nignore_robots_txt = true",
        "[crawl]\nscope = 'any'",
    ],
)
def test_a_found_config_may_not_do_what_a_named_one_may(content):
    path = Path("playwright.config.toml")
    path.write_text(content)

    read_config(path)
    with pytest.raises(CrawlError, match=f"{content.split()[1]}.*--config"):
        find_config(None)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("[crawl]\nmax_page = 1", "Did you mean max_pages"),
        ("max_pages = 1", r"under \[crawl\]"),
        ("[crawl]\nretries = true", "retries must be"),
    ],
)
def test_mistakes_in_a_config_are_named(content, words):
    Path("c.toml").write_text(content)
    with pytest.raises(CrawlError, match=words):
        read_config(Path("c.toml"))


def test_the_example_config_may_be_found():
    assert read_config(Path(__file__).parents[2] / "playwright.config.toml", trusted=False).crawl["timeout"] == 30
