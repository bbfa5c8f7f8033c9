import random
import re

import pytest

from render_crawler._policy.robots import RobotsFile, robots_of


def parse_robots(body, agent):
    return RobotsFile(body).rules_for((agent,))


def parsed(*lines):
    return parse_robots("\n".join(("User-agent: *", *lines)).encode(), "render-crawl")


def allows(robots, target):
    return robots.refusal(f"https://shop.test{target}") is None


def reference_allows(rules, target):
    """RFC 9309 for text without escapes: the longest rule that matches decides, and Allow wins a tie."""
    best = (0, True)
    for name, path in rules:
        pattern = ".*".join(map(re.escape, path.removesuffix("$").split("*")))
        if re.match(pattern + ("$" if path.endswith("$") else ""), target):
            best = max(best, (len(path), name == "Allow"))
    return best[1]


@pytest.mark.parametrize("seed", range(10))
def test_random_files_are_judged_as_the_reference_judges_them(seed):
    pick = random.Random(seed)

    def text(alphabet, longest):
        return "".join(pick.choices(alphabet, k=pick.randint(0, longest)))

    def respelled(target):
        return re.sub("[ab.$]", lambda found: pick.choice((found[0], f"%{ord(found[0]):02x}")), target)

    for size in (1, 2, 3, 5, 10, 30, 200):
        paths = [pick.choice(("/", "/", "/*", "*")) + text("aabb/?=.**$", 6) for _ in range(size)]
        rules = [(pick.choice(("Allow", "Disallow")), path) for path in paths]
        robots = parsed(*(f"{name}: {path}" for name, path in rules))
        for target in ("/" + text("aabb/?=.$", 8) for _ in range(30)):
            assert allows(robots, respelled(target)) == reference_allows(rules, target), (rules, target)


@pytest.mark.parametrize(
    ("lines", "target", "is_allowed"),
    [
        (["Disallow: /admin/", "Allow: /*?p="], "/admin/users?p=1", False),
        (["Disallow: /*?", "Allow: /faq"], "/faq?page=2", True),
        (["Disallow: /a$", "Allow: /a"], "/a", False),
        (["Disallow: /a*", "Allow: /ab"], "/ab", True),
        (["Disallow: /caf%C3%A9", "Allow: /café/"], "/caf%C3%A9/menu", True),
        (["Disallow: /", "Allow: /a/index.html"], "/a/", True),
        (["Disallow: /", "Allow: /a/index.html"], "/a/b", False),
        (["Disallow: /"], "/robots.txt", True),
    ],
)
def test_rules_rank_by_their_length_as_written(lines, target, is_allowed):
    assert allows(parsed(*lines), target) == is_allowed


@pytest.mark.parametrize(
    ("path", "target", "matches"),
    [
        ("/%7ejoe", "/~joe", True),
        ("/é", "/%c3%a9", True),
        ("/a b", "/a%20b", True),
        ("/wiki/Special:", "/wiki/Special%3ASearch", True),
        ("/*filter[", "/?filter%5Bsize%5D=1", True),
        ("/a%2A", "/a*", True),
        ("/a%2A", "/ab", False),
        ("/a%24", "/a$b", True),
        ("/a$", "/a$b", False),
        ("/a$", "/a#/route", True),
        ("/a/b", "/a%2Fb", False),
        ("/*?", "/What%3F", False),
        ("/*%3F", "/list?page=2", False),
        ("/*?", "/list?", True),
        ("/*%", "/a%20b", True),
        ("/go?to=https://a.test", "/go?to=https%3A%2F%2Fa.test", True),
        ("/go?to=%2fcart", "/go?to=/cart", True),
        ("admin", "/admin", False),
    ],
)
def test_two_spellings_match_if_they_mean_the_same(path, target, matches):
    assert allows(parsed(f"Disallow: {path}"), target) != matches


def test_the_deciding_rule_is_named_among_thousands():
    robots = parsed(*(f"Disallow: /*/old-{n}*.html$" for n in range(3000)), "Disallow: /" + "*a" * 3000 + "*b")

    assert robots.refusal("https://shop.test/en/old-1234.html") == "Disallow: /*/old-1234*.html$"
    assert [allows(robots, "/" + "a" * 4000 + end) for end in ("b", "c")] == [False, True]


@pytest.mark.parametrize("seed", range(5))
def test_any_bytes_parse_and_the_rules_survive_their_way_to_a_loader(seed):
    pick = random.Random(seed)
    words = [b"\nUser-agent: *\n", b"\nAllow", b"\nDisallow:", b"\nCrawl-delay:", b"\nSitemap:", b"nan", b"1e999"]
    marks = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\x00\xd8", b"<meta", b"%2F", b"%a"]
    pieces = [*words, *marks, *(bytes([byte]) for byte in b"///**$%?#: \t\r\n\x00\x1c\x85\xe9a1")]

    for _ in range(300):
        robots = parse_robots(b"".join(pick.choices(pieces, k=pick.randint(0, 40))), "render-crawl")
        assert 0 <= robots.crawl_delay < float("inf")
        for url in ("https://shop.test/", "https://shop.test/a/%E9?%"):
            line = robots.refusal(url)
            assert line is None or line.startswith("Disallow: ")
            assert robots_of(robots.rules).refusal(url) == line
