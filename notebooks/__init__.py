"""The book: one executed notebook per chapter."""
