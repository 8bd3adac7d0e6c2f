"""The first stage: read an assignment, withhold its solutions, and write the hand-out."""
