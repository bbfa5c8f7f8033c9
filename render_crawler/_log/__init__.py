"""The JSONL log: reading, appending, locking and setting aside."""
