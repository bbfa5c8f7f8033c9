"""Crawl sites that need JavaScript."""
