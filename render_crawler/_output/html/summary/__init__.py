"""What the templates show: the part of the report that needs no script."""
