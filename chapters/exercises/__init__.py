"""One module per chapter, each listing its exercises in `EXERCISES`."""
