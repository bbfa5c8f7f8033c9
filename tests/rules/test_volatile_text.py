"""The two levels at which texts are compared: "the same text" and "nothing new"."""

import pytest

from render_crawler._extract.volatile_text import same_text, stable_text, without_volatile_parameters

IDENTIFIERS = [
    ("ISBN 9780306406157", "ISBN 9781234567897"),
    ("9780306406157", "9781234567897"),
    ("978-0-306-40615-7", "978-1-234-56789-7"),
    # These have the shape of a Unix time.
    ("ISBN 1593279280", "ISBN 1593275994"),
    ("ISBN-10: 1617294438", "ISBN-10: 1617295485"),
    ("Order no. 20260105103000", "Order no. 20260105103001"),
    ("4006381333931", "4006381333948"),
    ("012345678905", "036000291452"),
    ("ABCD-1234-EFGH-5678", "WXYZ-9999-QRST-0000"),
    ("abcd-1234-efgh-5678", "abcd-1234-efgh-5679"),
    ("AB-1234-56-7890", "AB-4321-65-7890"),
    ("112-3456789-1234567", "112-3456789-7654321"),
    ("INV_2026_000123456", "INV_2026_000123457"),
    ("WH1000XM4", "WH1000XM5"),
    ("wh1000xm4", "wh1000xm5"),
    ("B08N5WRWNW", "B07X6C9RMF"),
    ("GRM188R71H104KA93D", "GRM188R71H103KA01D"),
    ("MT41K256M16HA-125", "MT41K128M16JT-125"),
    ("1HGCM82633A004352", "1HGCM82633A004353"),
    ("1Z999AA10123456784", "1Z999AA10123456795"),
    ("9400111899223197428490", "9400111899223197428491"),
    ("DE89370400440532013000", "DE02120300000000202051"),
    ("FR1420041010050500013M02606", "FR1420041010050500013M02607"),
    ("iPhone15-ProMax-256GB", "iPhone15-ProMax-512GB"),
    ("release-notes-for-3-11", "release-notes-for-3-12"),
    ("1920x1080", "2560x1440"),
    ("10x20x30cm", "10x20x40cm"),
    ("205/55/16", "225/45/17"),
    ("+442079460958", "+442079460959"),
    ("$1,299.00", "$1,399.00"),
    ("SKU 3f2b8c1e9a7d4c6b", "SKU 9a7d4c6b3f2b8c1e"),
    ("这双靴子的价格是300元而且全国都可以免费送货", "这双靴子的价格是500元而且全国都可以免费送货"),
]

TOKENS = [
    ("10:00:01", "23:59:59.123"),
    ("2026-01-05T10:00:00Z", "2026-01-06T11:00:00.123+01:00"),
    ("1767607200", "1767609999"),
    ("1767607200123", "1767609999456"),
    ("1767607200123456789", "1767609999456123789"),
    ("20260105103000", "20260106235959"),
    ("0.8347261950384726", "0.1029384756102938"),
    ("3f2b8c1e-aaaa-4bbb-8ccc-0123456789ab", "00112233-4455-4677-8899-aabbccddeeff"),
    ("3F2B8C1E-AAAA-4BBB-8CCC-0123456789AB", "00112233-4455-4677-8899-AABBCCDDEEFF"),
    ("8a1b2c3d4e5f6a7b-FRA", "8f9e8d7c6b5a4f3e-FRA"),
    ("4442587FB7D0A2F9", "0A49CE4060975EAC"),
    ("d41d8cd98f00b204e9800998ecf8427e", "9e107d9d372bb6826bd81d3542a419d6"),
    ("01ARZ3NDEKTSV4RRFFQ69G5FAV", "01BX5ZZKBKACTAV9WEVGEMMVRZ"),
    ("cjld2cjxh0000qzrmn831i7rn", "ckq7x9w2m0001ab5kd8f3h6tz"),
    ("id=Zm9vYmFyYmF6cXV4MTIz", "id=cXV4YmF6YmFyZm9vNDU2"),
    # Only their label gives these away.
    ("Request ID: K2H6N7ZGQT6WHCEG", "Request ID: 7PM3XW9QJ5TB8RDV"),
    ("trace-id 83472619503847", "trace-id 50192837465019"),
]


@pytest.mark.parametrize(("one", "other"), IDENTIFIERS)
def test_an_identifier_that_people_read_is_content(one, other):
    assert stable_text(f"Boots {one} here") == f"Boots {one} here"
    assert stable_text(f"Boots {other} here") == f"Boots {other} here"
    assert not same_text(f"Boots {one}", f"Boots {other}")


@pytest.mark.parametrize(("one", "other"), TOKENS)
def test_a_time_or_a_machine_token_is_no_difference(one, other):
    assert stable_text(f"Boots {one} here") == stable_text(f"Boots {other} here")
    assert same_text(f"Boots {one}", f"Boots {other}")
    assert stable_text(f"Boots {one}") != stable_text(f"Hats {one}")


def test_a_token_may_be_broken_by_its_own_alphabet():
    assert stable_text("Sent x7Kq2-mZ9a_Lp3Rt-8bNw4 today") == "Sent today"


def test_a_date_tells_two_pages_apart_but_not_two_readings_of_one():
    monday = "Menu of Jan 5, 2026"
    tuesday = "Menu of Jan 6, 2026"

    assert stable_text(monday) != stable_text(tuesday)
    assert same_text(monday, tuesday)


def test_an_address_loses_only_its_timestamps_and_codes():
    assert without_volatile_parameters("https://a.test/p?id=7&_=1767607200123&v=3F2B8C1E") == "https://a.test/p?id=7"
