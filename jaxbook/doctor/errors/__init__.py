"""What the explainers of errors share: the crash, and ways to read the source around it."""
