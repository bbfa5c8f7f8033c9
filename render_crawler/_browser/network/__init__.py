"""The requests that a page makes: intercepting them and following their progress."""
