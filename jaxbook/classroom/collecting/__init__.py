"""The second stage: open a download, and tell which files are whose."""
