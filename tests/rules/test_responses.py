"""Refreshes, `<noscript>`, XML pages, a navigation's headers, and which answers are ordinary."""

import pytest
from multidict import CIMultiDict

from render_crawler._extract.markdown import read_markdown
from render_crawler._extract.parsed_page import ParsedPage, Side
from render_crawler._extract.refresh import Refresh, read_refresh
from render_crawler._extract.xml_pages import is_xhtml, xhtml_as_html
from render_crawler._http.navigation_headers import navigation_headers
from render_crawler._http.well_formed import has_ordinary_type, is_ordinary_cookie
from render_crawler._policy.secrets import with_secrets

HOME = "https://shop.test/"
XHTML = 'xmlns="http://www.w3.org/1999/xhtml"'


def meta(content):
    return f'<meta http-equiv=refresh content="{content}">'


def refresh_of(html, side=Side.SERVED, **headers):
    return read_refresh(ParsedPage(html, HOME, {name.replace("_", "-"): text for name, text in headers.items()}, side))


@pytest.mark.parametrize("content", ["0;url=/a", "0, URL = '/a'", "0 /a", " 0.9;/a", ".5;/a", "0000000000;url='/a"])
def test_spellings_of_a_refresh(content):
    assert refresh_of(meta(content)) == Refresh(0, f"{HOME}a")


@pytest.mark.parametrize(
    "html",
    [
        *map(meta, ["", "url=/a", "0url=/a", "5s;url=/a", "0:url=/a", "-1;/a", "٠;/a", "0;url=javascript:go()"]),
        f"<template>{meta('0;/a')}</template>",
        f"<p><template shadowrootmode=open>{meta('0;/a')}</template>",
        f"<textarea>{meta('0;/a')}</textarea><noframes>{meta('0;/a')}</noframes>",
        "<meta name=refresh content='0;/a'>",
    ],
)
def test_refreshes_that_browsers_ignore(html):
    assert refresh_of(html) is None


def test_a_sandboxed_page_is_not_refreshed():
    assert refresh_of(meta("0;/a"), content_security_policy="sandbox allow-forms") is None


def test_the_soonest_valid_refresh_counts():
    assert refresh_of(meta("now") + meta("1;/a") + meta("2;/b"), refresh="600") == Refresh(1, f"{HOME}a")


def test_a_refresh_in_noscript_is_known_as_that_even_behind_a_pixel():
    head = f"<head><noscript><img src=p>{meta('0;/a')}</noscript>"

    assert refresh_of(head) == Refresh(0, f"{HOME}a", only_without_scripts=True)
    assert refresh_of(head, Side.LIVE) is None
    assert refresh_of(head + meta("3;/b")) == Refresh(3, f"{HOME}b")


def test_noscript_in_the_head_stays_out_of_the_live_text_and_of_markdown():
    html = "<head><noscript><img src=p><p>Turn scripts on</p></noscript></head><p>Boots</p>"

    assert (ParsedPage(html, HOME, {}, Side.LIVE).text, read_markdown(html, HOME).text) == ("Boots", "Boots\n")


@pytest.mark.parametrize(
    ("start", "is_page"),
    [
        (f"<?xml version='1.0'?><!-- a --><html {XHTML}><head", True),
        ("<html><head>", False),
        (f"<feed><content><div {XHTML}>", False),
        ("not XML", False),
        ("", False),
    ],
)
def test_which_xml_is_a_page(start, is_page):
    assert is_xhtml(start.encode()) is is_page


def test_xhtml_is_read_as_xml_and_no_file_is_read_for_it(tmp_path):
    page = f"""<html {XHTML}><head><title/><script src="a.js"/></head>
        <body><p>Caf&eacute; &amp;lt; <![CDATA[a < b &amp;]]><textarea/> c</p></body></html>"""
    (tmp_path / "secret").write_text("hunter2")
    nosy = f'<!DOCTYPE html [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]><html {XHTML}>&x;</html>'

    assert ParsedPage(xhtml_as_html(page), HOME, {}, Side.SERVED).text == "Café &lt; a < b &amp; c"
    assert "hunter2" not in xhtml_as_html(nosy)


@pytest.mark.parametrize(
    ("url", "referrer", "site"),
    [
        ("https://shop.test/b", "https://shop.test/a?token=1", "same-origin"),
        ("https://blog.shop.test/", "https://shop.test/", "same-site"),
        ("https://other.test/", "https://shop.test/", "cross-site"),
        ("http://shop.test/b", None, None),
    ],
)
def test_the_referrer_is_cut_down_as_browsers_do(url, referrer, site):
    headers = navigation_headers(url, "https://shop.test/a?token=1#/route", {})

    assert (headers.get("referer"), headers.get("sec-fetch-site")) == (referrer, site)


def test_a_renewed_cookie_replaces_the_one_that_the_user_gave():
    joined = with_secrets({"cookie": "sid=new; b=2"}, {"Cookie": "sid=old; a=1;"})

    assert joined == {"cookie": "a=1; sid=new; b=2"}


def test_only_one_plain_content_type_is_ordinary():
    def is_ordinary(*values):
        return has_ordinary_type(CIMultiDict(("Content-Type", value) for value in values))

    assert is_ordinary('Text/HTML; charset="utf-8"') and is_ordinary("application/pdf")
    odd = [(), ("",), ("html",), ("*/*",), ("unknown/unknown",), ("text/html charset=x",), ("text/plain", "text/html")]
    assert not any(is_ordinary(*values) for values in odd)


def test_which_cookies_are_ordinary():
    ordinary = [
        "id=a b,c; Path=/; Domain=.shop.test; HttpOnly; SameSite=Lax; Max-Age=60;",
        "__Host-id=1; Secure; Path=/; SameSite=None; expires=Thu, 01-Jan-1970 00:00:01 GMT",
    ]
    odd = ["nameless", "a=é", "a=1; Partitioned; Secure", "__Host-a=1; Secure", "a=1; SameSite=None", "a=1; Expires=0"]

    assert [line for line in ordinary + odd if is_ordinary_cookie(line, HOME)] == ordinary
    assert not is_ordinary_cookie("a=1; Secure", "http://shop.test/")
