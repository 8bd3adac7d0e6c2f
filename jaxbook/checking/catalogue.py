"""Find the book's exercises by name or by chapter."""

import importlib
import re
from contextlib import suppress
from dataclasses import replace
from functools import cache

from ..boxes import Markdown
from ..contents import CHAPTERS, exercise_chapters, find_chapter, suggest
from ..extras import MissingLibrary
from .exercise import Exercise, Solution

_registered: dict[str, Exercise] = {}


def register(exercise: Exercise, number: int | None = None) -> None:
    """Let `check`, `hint` and `solution` find this exercise by name or number, before any of the book's."""
    _registered[exercise.name] = exercise
    if number:
        _registered[str(number)] = exercise


def exercises(chapter: str | int | None = None) -> list[Exercise]:
    """The exercises of one chapter, given by name or number, or of the whole book, in reading order.

    The whole book's list leaves out a chapter whose optional libraries are not installed.
    """
    if chapter is not None:
        return [book_exercise(name) for name in find_chapter(chapter).exercise_names]
    found = []
    for each in CHAPTERS:
        with suppress(MissingLibrary):
            found += exercises(each.name)
    return found


@cache
def book_exercise(name: str) -> Exercise:
    """The book's exercise of this name, whatever has been registered."""
    if not (chapter := exercise_chapters().get(name)):
        usage = 'Give the name or the number in its heading, as in "pairwise_distances" or "3.1".'
        advice = suggest(name, [*exercise_chapters(), *filter(str.isidentifier, _registered)]) or usage
        raise ValueError(f"There is no exercise {name!r}. {advice}")
    module = importlib.import_module(f"jaxbook.chapters.{chapter.name}.exercises.{name}.exercise")
    if not hasattr(module, "EXERCISE"):
        raise ValueError(f"{module.__file__} must end with `EXERCISE = Exercise.from_folder(__file__, ...)`.")
    return replace(module.EXERCISE, chapter=chapter.name)


def name_of(text: str) -> str:
    """The name of the book's exercise with a number such as "3.1". Other text comes back as it is."""
    if not (match := re.fullmatch(r"(?:exercise *)?(\d{1,3})\.(\d{1,3})[.:]?", text.strip(), re.IGNORECASE)):
        return text
    chapter = find_chapter(int(match[1]))
    names = chapter.exercise_names
    if not 1 <= int(match[2]) <= len(names):
        number = chapter.number
        raise ValueError(
            f"There is no exercise {text!r}. Chapter {number} has {number}.1 to {number}.{len(names)}."
        )
    return names[int(match[2]) - 1]


def find_exercise(name: str | float | Exercise) -> Exercise:
    """The exercise with this name or number. An `Exercise` stands for itself."""
    if isinstance(name, Exercise):
        return name
    if not isinstance(name, str | int | float):
        raise TypeError(
            f'Give the exercise\'s name first, as a string, as in check("square", square). '
            f"Got a {type(name).__name__}."
        )
    name = name_of(str(name))
    return _registered.get(name) or book_exercise(name)


def hint(name: str | Exercise, n: int = 1) -> str:
    """The nth hint for an exercise. The first asks a question, and the last gives a method."""
    exercise = find_exercise(name)
    if not isinstance(n, int) or n < 1:
        raise ValueError(f"Hints are numbered from 1, got {n!r}.")
    total = len(exercise.hints)
    n = min(n, total)
    if n < total:
        onward = f'Next: `hint("{exercise.name}", {n + 1})`'
    elif exercise.is_assigned:
        onward = "That is the last hint."
    else:
        onward = f'That is the last hint. `solution("{exercise.name}")` shows an answer.'
    return Markdown(f"**Hint {n} of {total}.** {exercise.hints[n - 1]}\n\n{onward}")


def solution(name: str | Exercise) -> Solution:
    """The code that solves an exercise, why it works, and one other way."""
    exercise = find_exercise(name)
    if exercise.is_assigned:
        raise LookupError(f"`{exercise.name}` is part of an assignment, so its solution is withheld.")
    return exercise.solution
