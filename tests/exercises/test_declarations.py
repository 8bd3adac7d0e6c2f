"""Every exercise in the book is whole."""

import ast
import re

import numpy as np
import pytest

from jaxbook import exercises
from jaxbook.contents import CHAPTERS, find_chapter

each_exercise = pytest.mark.parametrize("exercise", exercises(), ids=lambda e: f"{e.chapter}-{e.name}")


def test_names_are_unique():
    names = [name for chapter in CHAPTERS for name in chapter.exercise_names]
    assert len(names) == len(set(names))


@each_exercise
def test_has_three_hints_two_solutions_and_two_ways_to_be_wrong(exercise):
    assert len(set(exercise.hints)) >= 3
    assert exercise.solution.code != exercise.solution.other_way
    wrong = find_chapter(exercise.chapter).folder.glob(f"exercises/{exercise.name}/wrong/*.py")
    assert len({ast.get_docstring(ast.parse(path.read_bytes())) for path in wrong}) >= 2


@each_exercise
def test_advice_does_not_depend_on_the_checkers_words(exercise):
    assert not [key for key in exercise.advice if isinstance(key, str)], "Use a kind, or `Raised.matching`."


@each_exercise
def test_the_task_warns_of_any_nan_or_infinity(exercise):
    cases = [trial.case for trials in exercise.trials(np.random.default_rng(0)) for trial in trials]
    assert all(case.is_finite() for case in cases) or re.search("NaN|infinit", exercise.task)


@each_exercise
@pytest.mark.once
def test_no_reference_or_mistake_shows_the_learner_a_warning(exercise, recwarn):
    for trials in exercise.trials(np.random.default_rng(0)):
        for trial in trials:
            exercise.answer_key.expected(trial)
            list(exercise.answer_key.mistaken(trial))
    assert not [f"{each.filename}:{each.lineno} {each.message}" for each in recwarn]
