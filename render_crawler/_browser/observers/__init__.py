"""Observers: each learns one thing about a page from its tab's events. tab_observers.py lists them."""
