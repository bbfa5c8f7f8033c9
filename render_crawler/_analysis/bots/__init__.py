"""Which pages each search and AI crawler can read, worked out from the log of one crawl."""
