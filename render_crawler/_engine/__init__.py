"""The crawl loop and the steps around it."""
