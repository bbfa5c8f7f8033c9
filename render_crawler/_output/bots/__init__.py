"""What is said about the bots: in `bots`, in `compare` and in `why`."""
