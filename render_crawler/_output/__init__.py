"""The results of an analysis as text, JSON, Markdown, JUnit, CSV, a sitemap or an HTML report."""
