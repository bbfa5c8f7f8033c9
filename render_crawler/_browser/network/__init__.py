"""Intercepting the requests that a page makes."""
