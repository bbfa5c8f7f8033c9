from browser.transports import transport  # noqa: F401
