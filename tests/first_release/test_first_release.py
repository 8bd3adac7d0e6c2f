"""What was written against the first release still works. That release made the two files beside this one.

names.txt has its public names, and the figures that its notebooks draw. The hand-out carries the source of
all its exercises, as if they were an instructor's own. tests/exercises/test_answers.py solves each of them.
"""

import ast
from pathlib import Path

import nbformat
import pytest

from jaxbook import check, hint, solution
from jaxbook.chapters import figures
from jaxbook.checking import catalogue
from jaxbook.classroom import read_assignment
from jaxbook.classroom.running.validation import prove_self_check
from jaxbook.classroom.setting.questions import record

HERE = Path(__file__).parent
NAMES = dict(line.split(": ") for line in (HERE / "names.txt").read_text(encoding="utf-8").splitlines())
HANDOUT = nbformat.read(HERE / "every_exercise.ipynb.json", as_version=4)
ASSIGNED = [argument.value for argument in ast.parse(HANDOUT.cells[1].source).body[-1].value.args]


@pytest.mark.parametrize("module", NAMES)
def test_a_name_is_where_it_was(module):
    package, _, last = module.rpartition(".")
    if package == "jaxbook.chapters.figures":
        assert not set(NAMES[module].split()) - set(dir(getattr(figures, last)))
    else:
        namespace = {}
        exec(f"from {module} import {', '.join(NAMES[module].split())}", namespace)
        assert None not in namespace.values()


@pytest.fixture(scope="module")
def opened():
    """The hand-out's first cell has run."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(catalogue, "_registered", {})
        exec(HANDOUT.cells[1].source, {})
        yield


def test_the_handout_opens_with_hints_and_without_solutions(opened):
    assert len(ASSIGNED) == 131
    for name in ASSIGNED:
        assert "Hint 1" in hint(name)
        with pytest.raises(LookupError, match="withheld"):
            solution(name)


def test_the_handouts_patterns_still_choose_its_advice(opened):
    assert "Interleave the two" in check("haar_step", lambda signal: (signal[::2], signal[1::2])).message
    assert "Keys allow no arithmetic" in check("two_dice", lambda key, n: key + 1).message


def test_an_instructors_file_may_import_what_lay_beside_the_books_exercises(tmp_path):
    (tmp_path / "own.py").write_text(
        """
from jaxbook.checking import Exercise, Solution, Technique
from jaxbook.checking.feedback import Failure, kind_of
from . import _stopwatch
from ._statistics import RULE

def test(answer, rng):
    if answer(1) != 2 or not _stopwatch.judge_stopwatch:
        raise Failure(f"It gave {kind_of(answer(1))}.", "Evidence.", advice="Advice.")

double = Exercise(
    "double", level=1, task=RULE, starter="def double(x): return None", hints=["Twice."],
    techniques=[Technique("It doubles.", test)], solution=Solution("def double(x): return 2 * x", "", "", ""),
)
"""
    )
    (tmp_path / "hw.toml").write_text('title = "A"\nexercises = "own.py"\n[points]\ndouble = 1')
    (declaration,) = read_assignment(tmp_path / "hw.toml").declarations
    question = record(declaration, 0)
    prove_self_check(declaration, question)
    assert check(question.exercise(), lambda x: "2").message == "It gave a str.\n\nEvidence.\n\nAdvice."
