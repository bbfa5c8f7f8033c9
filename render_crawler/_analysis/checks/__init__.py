"""The kinds of finding, and how each is detected."""
