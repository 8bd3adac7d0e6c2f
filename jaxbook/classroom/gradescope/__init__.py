"""Grading on Gradescope: the zip that `assign` writes, and the program that runs there."""
