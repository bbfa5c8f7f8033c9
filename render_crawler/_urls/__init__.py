"""Addresses: resolving them, their parts, which are the same page, and which are in scope. No I/O."""
