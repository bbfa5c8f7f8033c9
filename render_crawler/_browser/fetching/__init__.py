"""The browser as an HTTP client, for the answers that our own client cannot be trusted with."""
