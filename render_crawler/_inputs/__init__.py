"""Reads what the user hands over: start URLs, URL lists, config files and secrets."""
