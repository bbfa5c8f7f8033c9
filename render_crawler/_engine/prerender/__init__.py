"""`render-crawl prerender`. It starts in `prerender_folder.py`."""
