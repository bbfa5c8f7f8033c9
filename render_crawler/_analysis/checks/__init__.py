"""The kinds of finding: one module for each kind, or for a family that shares its logic.

To add one, copy a small module such as `served_as_404.py`, and give the kind a row in docs/findings.md. Every `Check`
that a module here defines is picked up by itself, for all commands and formats; `check.py` describes its fields.
What one check needs to know of another belongs in `derived/`.
"""
