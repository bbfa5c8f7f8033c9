"""Which part of a page is its content. The audit and the Markdown both ask `area.py`."""
