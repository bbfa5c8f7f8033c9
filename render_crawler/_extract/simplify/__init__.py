"""Rewrites a page's content as the plain HTML that Markdown has a form for. Start reading at `walk.py`."""
