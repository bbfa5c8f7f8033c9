"""What is worked out from an index for more than one check or output. No check imports another; they share these."""
