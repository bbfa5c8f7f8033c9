"""Turns HTML and sitemaps into data. No I/O."""
