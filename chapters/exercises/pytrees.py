"""Exercises."""

from jaxbook.checking import Exercise

EXERCISES: list[Exercise] = []
