"""Loaders for the data sets that ship with the book. The present chapters generate their own data."""
