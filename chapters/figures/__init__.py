"""One module per chapter: the drawing code that its notebook keeps out of sight."""
