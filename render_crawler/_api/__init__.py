"""Crawling from Python."""
