"""Child processes for parsing. A parser's C code cannot be interrupted, but its process can be killed."""
