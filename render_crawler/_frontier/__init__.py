"""What has been seen, what waits, and how fast each host may be asked. No I/O."""
