import pytest

from render_crawler._policy.robots import RobotsFile


def parse_robots(body, agent):
    return RobotsFile(body).rules_for((agent,))


RULES = b"User-agent: *\nDisallow: /no\n"


def refusal(body, path="/no", token="render-crawl"):
    return parse_robots(body, token).refusal(f"https://shop.test{path}")


@pytest.mark.parametrize(
    "body",
    [
        b"\xef\xbb\xbf" + RULES,
        RULES.decode().encode("utf-16"),
        b"# \xe9\rUSER-AGENT : * # all\rdisallow:/no",
        b"User-agent: render\nUser-agent: Mozilla\nAllow: /\n" + RULES,
        b"User-agent: *\nAllow: /\nUser-agent: Render-Crawl/2.0\nDisallow: /no",
        b"User-agent: render-crawl\nSitemap: /s.xml\n\nUser-agent: other\nDisallow: /no",
        b"User-agent: render-crawl\nAllow: /yes\nUser-agent: x\nAllow: /\nUser-agent: render-crawl\nDissallow: /no",
    ],
)
def test_the_rule_is_found_however_the_file_is_written(body):
    assert (refusal(body), refusal(body, "/yes")) == ("Disallow: /no", None)


def test_our_own_group_replaces_the_general_one_even_when_empty():
    assert refusal(RULES + b"User-agent: render-crawl\nDisallow:") is None
    assert refusal(RULES + b"User-agent: MJ12bot\nDisallow: /", "/x", "MJ12bot") == "Disallow: /"


def test_the_longest_rule_decides_and_is_named():
    body = b"User-agent: *\nDisallow: /a\nAllow: /a/b\nDisallow: /a/b/*.pdf$\nDisallow: /tie\nAllow: /tie"

    verdicts = [refusal(body, path) for path in ("/a/x", "/a/b/c", "/a/b/c.pdf", "/tie")]

    assert verdicts == ["Disallow: /a", None, "Disallow: /a/b/*.pdf$", None]


def test_crawl_delay_and_sitemaps():
    robots = parse_robots(
        b"Sitemap: https://a.test/s.xml\nUser-agent: x\nCrawl-delay: 9\nAllow: /\n" + RULES + b"Crawl-delay: 1.5", "us"
    )
    assert (robots.crawl_delay, robots.sitemaps) == (1.5, ("https://a.test/s.xml",))


@pytest.mark.parametrize(
    ("codec", "path"),
    [("utf-8", "/caf%C3%A9"), ("utf-8-sig", "/caf%C3%A9"), ("utf-16", "/caf%C3%A9"), ("cp1252", "/caf%E9")],
)
def test_a_rule_beyond_ascii_is_percent_encoded(codec, path):
    assert parse_robots("User-agent: *\nDisallow: /café".encode(codec), "us").rules == f"Disallow: {path}"


@pytest.mark.parametrize("start", [b"\xef", b"\xef\xbb"])
def test_a_broken_byte_order_mark_is_skipped(start):
    assert refusal(start + RULES) == "Disallow: /no"
