"""Finding, starting and sizing the browser."""
