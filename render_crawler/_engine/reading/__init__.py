"""Reads one page for its content, as `get` does."""
