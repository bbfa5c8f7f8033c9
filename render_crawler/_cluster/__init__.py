"""Renders on a Ray cluster. The only importer of ray.

Three kinds of process take part:

- The coordinator is the crawl's own process (loader, watchdog, process).
- The driver is its child, and the only one that talks to Ray (driver, connecting, supervisor).
- Each worker is a Ray actor with a browser of its own (actor, worker).

The driver is a separate process because Ray changes the environment, signal handlers and `sys.excepthook`, writes to
stderr from C++, cannot be interrupted while it connects, and ends its process when the cluster's head is gone.
"""
