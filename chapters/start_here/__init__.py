"""The first chapter has no helpers."""
