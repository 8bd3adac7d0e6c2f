"""What the checker says is true of the answer that it was given."""

import dataclasses

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jaxbook import check, exercises, hint, solution
from jaxbook.checking import AnswerFile, Case, Exercise, Mistake, Solution, Values, misnamed
from jaxbook.checking.snippets import define
from jaxbook.classroom.running.judging import JobMessages, Judge
from jaxbook.classroom.setting.declarations import from_file
from jaxbook.classroom.setting.questions import record
from jaxbook.contents import CHAPTERS, exercise_chapters

pytestmark = pytest.mark.usefixtures("quick_compilation")

SQUARES = """
import numpy as np
from jaxbook.checking import Case, Exercise, Mistake, Solution, Values

squares = Exercise(
    "squares", level=1, task="Square each.", starter="def squares(xs): ...", hints=["Multiply."],
    values=[Values(
        lambda rng: [Case(xs=np.array([1.0, 2.0])), Case(xs=rng.uniform(3, 4, 2))], lambda xs: xs * xs,
        mistakes=[Mistake(lambda xs: 2 * xs, "You doubled.")], think="Square it.",
    )],
    solution=Solution("squares = lambda xs: xs * xs", "Why.", "squares = jnp.square", "Or."),
)
"""
ALIKE_AT_FIRST = [(lambda xs: xs + xs, "You doubled."), (lambda xs: 2**xs, "Square it.")]


@pytest.mark.parametrize(("answer", "advice"), ALIKE_AT_FIRST)
def test_a_mistake_is_named_only_if_it_fits_every_case(answer, advice):
    assert check(define(SQUARES, "squares"), answer).failure.advice == advice


@pytest.mark.parametrize(("answer", "advice"), ALIKE_AT_FIRST)
def test_the_grader_too_names_a_mistake_only_if_it_fits_every_case(answer, advice, tmp_path):
    from jaxbook.classroom.running.job import _GradersKey

    (tmp_path / "own.py").write_text(SQUARES)
    judge = Judge(record(from_file(tmp_path / "own.py")[0], seed=0))
    messages, replies = JobMessages(judge), []

    class Line:
        def __init__(self, send):
            self.send, self.receive = send, replies.pop

    job = Line(lambda message: messages(message, Line(replies.append)))
    result = check(dataclasses.replace(judge.exercise, answer_key=_GradersKey(job)), answer)
    messages.result = {"status": result.status, "message": result.message}
    assert messages.verdict()[1].endswith(advice)


def test_a_nan_that_the_compiler_hides_is_found():
    case = Case(xs=np.array([1.0, np.nan]), real=np.array([True, False]))
    total = Exercise(
        "total",
        level=1,
        task="Add up the real entries.",
        starter="def total(xs, real): ...",
        hints=["Select."],
        values=[Values(lambda rng: [case], lambda xs, real: xs[real].sum(), mistakes=[Mistake(max, "No.")])],
        solution=Solution("", "", "", ""),
    )
    assert "returned nan" in check(total, lambda xs, real: (xs * real).sum()).message
    assert check(total, jax.jit(lambda xs, real: jnp.where(real, xs, 0).sum() * real.max())).passed


@pytest.mark.parametrize(
    "switch",
    [
        jax.disable_jit,
        lambda: jax.debug_nans(True),
        lambda: jax.numpy_rank_promotion("raise"),
        lambda: jax.numpy_dtype_promotion("strict"),
        lambda: jax.transfer_guard("disallow"),
    ],
)
@pytest.mark.parametrize("name", ["moving_average", "ragged_means"])
def test_a_debugging_switch_does_not_change_the_verdict(name, switch):
    answer = define(solution(name).code, name)
    with switch():
        assert check(name, answer).passed


@pytest.mark.parametrize(
    ("name", "code", "untrue"),
    [
        ("3.3", "jax.vmap(jnp.convolve)", "(0, None)"),
        ("3.3", "jax.vmap(jnp.convolve, in_axes=1)", "(0, None)"),
        ("pairwise_distances", "jax.vmap(lambda x, y: jnp.linalg.norm(x - y))", "(None, 0)"),
        ("count_votes", "lambda votes, n: np.bincount(votes, minlength=n)", "can be traced: "),
        ("rolling", "lambda f, signals, width: f(signals, width)", "<locals>"),
    ],
)
def test_advice_that_would_mislead_is_not_given(name, code, untrue):
    result = check(name, eval(code, {"jax": jax, "jnp": jnp, "np": np}))
    assert result.status == "failed" and untrue not in result.message


@pytest.mark.parametrize("number", ["3.1", " 3.1 ", "Exercise 3.1", "03.1", 3.1])
def test_an_exercise_is_found_by_its_number(number):
    name = exercises("vmap")[0].name
    assert (hint(number), solution(number), check(number, None).name) == (hint(name), solution(name), name)


@pytest.mark.parametrize(
    ("number", "cause"),
    [("3.0", "has 3.1 to 3.7"), ("3.8", "has 3.1 to 3.7"), ("99.1", "no chapter"), ("3", "3.1")],
)
def test_a_wrong_number_says_which_there_are(number, cause):
    with pytest.raises(ValueError, match=cause):
        hint(number)


@pytest.mark.parametrize("slip", ["countVotes", "count_vote", "Count_Votes", "count_vots"])
def test_a_name_that_is_nearly_right_is_pointed_out(slip):
    code = f"def count_votes(votes, n):\n    ...\n\ndef {slip}(votes, n):\n    return votes"
    answers = AnswerFile({"cell 1": code})
    for result in (check("count_votes", define(code, "count_votes")), answers.check(answers.exercises[0])):
        assert result.status == "not started" and f"You have defined `{slip}`" in result.message


def test_no_name_in_a_lesson_is_taken_for_a_slip():
    assert not misnamed("count_votes", ["votes", "count", "count_voters_by_age"])
    for chapter in CHAPTERS:
        answers = AnswerFile(chapter.folder.parents[1] / "notebooks" / chapter.filename)
        assert not list(filter(None, map(answers.misnamed, exercise_chapters())))


def test_a_syntax_error_quotes_its_line():
    answers = AnswerFile({"cell 1": "import jax\n\ndef count_votes(votes, n):\n    return votes +* n\n"})
    assert "\n    return votes +* n" in answers.check(answers.exercises[0]).message


def test_a_saved_check_by_number_finds_an_answer_with_another_name():
    code = 'import jax.numpy as jnp\nmine = lambda v: jnp.linalg.norm(v, axis=1)\ncheck("0.1", mine)'
    answers = AnswerFile({"cell 1": code})
    assert answers.check(answers.exercises[0]).passed
