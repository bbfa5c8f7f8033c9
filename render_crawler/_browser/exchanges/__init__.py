"""Keeps the requests and answers of a tab's page, for --save warc and --capture."""
