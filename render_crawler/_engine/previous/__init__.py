"""--previous: reusing the records of an earlier crawl for the pages that have not changed."""
