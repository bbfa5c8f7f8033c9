"""Turns HTML and sitemaps into data. No I/O.

`page_data.extract` is the way in for a page, as served or after its scripts. A new page fact goes in `facts.py`.
"""
