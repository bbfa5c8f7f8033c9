"""Runs a crawl. crawl.py puts the parts together, loop.py hands out URLs, and visit.py takes each to the log."""
