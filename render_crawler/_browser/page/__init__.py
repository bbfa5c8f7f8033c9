"""One page in one tab: loading, waiting, reading and clicking."""
