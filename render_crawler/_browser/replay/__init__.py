"""Records the answers that a page gets, and loads the page again from them, with one request failing."""
