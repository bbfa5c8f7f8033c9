"""Rendering. The only importer of Playwright; `js/` holds what runs inside pages."""
