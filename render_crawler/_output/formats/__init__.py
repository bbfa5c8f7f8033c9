"""The comparison as text, Markdown and JUnit XML."""
