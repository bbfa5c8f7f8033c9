"""Giving a tab a visitor's cookies and storage, and reading them back."""
