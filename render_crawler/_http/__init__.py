"""Everything that speaks HTTP without a browser."""
