"""Gives a page its data and its entry scripts one at a time, in an order that is the same on every load.

An app numbers its ids, and adds its styles, as those arrive. Left to the network, their order differs from one load to
the next, and so would the file that `prerender` writes.
"""
