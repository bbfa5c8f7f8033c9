"""Answers drawn from a log's records, and from nothing else."""
