"""Whatever a URL list holds, each row is read or refused with its line, and nothing else is raised."""

import csv
import io
import random
from pathlib import Path

from support.damage import ODD_PIECES, ROUNDS, damaged

from render_crawler import CrawlError
from render_crawler._inputs.url_list import read_url_list

SITE = "https://shop.test"
CELLS = ["", "12", "1,5", "#7", "# 1", "#N/A", "Red shoes", 'TV 55"', '"Best" buy', "a;b|c", "two\nlines", "é\tü", "=1"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


def random_table(chance):
    """As a spreadsheet writes it, with the URLs that it lists."""
    width = chance.randint(2, 5)
    column = chance.randrange(width)
    urls = [f"{SITE}/page-{number}" for number in range(chance.randint(2, 8))]
    rows = [[url if index == column else chance.choice(CELLS) for index in range(width)] for url in urls]
    if chance.random() < 0.7:
        rows.insert(0, ["URL" if index == column else chance.choice(["#", "Name", "# of"]) for index in range(width)])
    text = io.StringIO()
    quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=chance.choice(",;\t|"), quoting=quoting).writerows(rows)
    return text.getvalue(), urls


def read(content):
    """None if it is refused."""
    path = Path("urls.csv")
    path.write_bytes(content)
    try:
        return read_url_list(path, notify=print)
    except CrawlError as error:
        assert any(words in str(error) for words in ("line ", "columns", "holds no URL")), content
        return None


def test_tables_with_stray_quotes_lose_no_row():
    chance = random.Random(1)
    tables = 400 * ROUNDS
    refused = 0
    for _ in range(tables):
        text, urls = random_table(chance)
        stray_quotes = chance.choice([0, 0, 1, 2])
        for _quote in range(stray_quotes):
            place = chance.choice([index + 1 for index, character in enumerate(text) if character in "\n,;\t|"])
            text = f'{text[:place]}"{text[place:]}'
        result = read(text.encode(chance.choice(ENCODINGS)))
        if result is None:
            refused += 1
        elif stray_quotes < 2:
            assert result == urls, text
        else:
            # A pair of them can make another valid table, with other cells.
            assert len(result) == len(urls), text
    assert refused < tables * 0.6


def test_a_first_url_with_one_typing_error_is_not_lost():
    chance = random.Random(2)
    first = f"{SITE}/first"
    for _ in range(300 * ROUNDS):
        place = chance.randrange(len(first))
        mistyped = first[:place] + chance.choice(["", *"s.,;:/ H"]) + first[place + chance.randint(0, 1) :]
        row = chance.choice(["{}\n", "{}\t12\n", "Red shoes;{}\n"])
        text = "".join(map(row.format, [mistyped, f"{SITE}/b", f"{SITE}/c"]))
        result = read(text.encode())
        assert result is None or len(result) == 3, text


def test_damaged_lists_give_urls_or_a_message():
    chance = random.Random(3)
    pieces = [*ODD_PIECES, "|", "sep=", "url", "a.de", "http://[", SITE]
    for _ in range(400 * ROUNDS):
        table, urls = random_table(chance)
        text = damaged(chance.choice([table, "\n".join(urls)]), chance, pieces)
        content = text.encode(chance.choice(ENCODINGS), errors="replace")
        place = chance.randint(0, len(content))
        result = read(content[:place] + chance.randbytes(chance.randint(0, 1)) + content[place:])
        assert result is None or all(url.startswith(("http://", "https://")) for url in result), content
