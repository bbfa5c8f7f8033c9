"""Renders on a Ray cluster. The only importer of ray.

    coordinator: loader, watchdog, process  <->  driver process: driver, fleet  <->  each actor: actor, worker

Ray's driver gets a process of its own, because it changes the environment, signal handlers and `sys.excepthook`,
writes to stderr from C++, cannot be interrupted while it connects, and ends its process when the head is gone.
"""
