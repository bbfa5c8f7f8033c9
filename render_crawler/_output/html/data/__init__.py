"""What the report's script shows: its two tables, and the view of one page."""
