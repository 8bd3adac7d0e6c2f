"""The TOML file, an instructor's own exercises, and the hand-out."""

import ast
import re
import shutil
from pathlib import Path

import jax
import jax.numpy as jnp
import nbformat
import numpy as np
import pytest
import scipy.sparse
from click.testing import CliRunner
from jax.experimental.sparse import BCOO

from jaxbook import check, exercises, hint, solution
from jaxbook.checking import compare, decode_result, encode_reference, encode_result, headline
from jaxbook.classroom import open_assignment
from jaxbook.classroom.refusal import Refusal
from jaxbook.classroom.running.validation import prove_self_check, uses_the_seed
from jaxbook.classroom.setting import handout
from jaxbook.classroom.setting.assignment import read_assignment
from jaxbook.classroom.setting.declarations import from_book
from jaxbook.classroom.setting.questions import record, seed_for
from jaxbook.classroom.setting.withholding import build, public_source
from jaxbook.cli import main
from jaxbook.contents import CHAPTERS
from jaxbook.kernel import execute

pytestmark = pytest.mark.usefixtures("quick_compilation")

EXAMPLES = Path(__file__).parents[2] / "examples"
TOML = 'title = "Übung"\n\n[points]\ncount_votes = 2.5\n'
OWN = """
import numpy as np
from jaxbook import checking
from jaxbook.checking import Case, Exercise, Solution, Technique, Values as V, require

def cases(rng):
    "A SECRET docstring."
    return [Case(x=rng.normal(size=3))]

def secret(x):  # A SECRET comment.
    return x * 7777

SOLUTION = Solution("def scale(x): return 7777 * x", "", "", "")
COMMON = dict(level=1, task="Scale it.", starter="def scale(x): ...", hints=["Multiply."])
"""
PLAIN = 'scale = Exercise("scale", **COMMON, values=[V(cases, secret)], solution=SOLUTION)'


@pytest.fixture
def declare(tmp_path, assignment):
    def declare(code):
        (tmp_path / "own.py").write_text(OWN + code)
        return assignment('title = "A"\nexercises = "own.py"\n[points]\nscale = 1').declarations[0]

    return declare


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_is_read_as_people_save_it(assignment, encoding):
    read = assignment(TOML.replace("\n", "\r\n").encode(encoding))
    assert (read.title, read.points) == ("Übung", {"count_votes": 2.5})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TOML.replace("votes", "vote"), "no exercise 'count_vote'. Did you mean 'count_votes'"),
        (TOML.replace("points", "point"), "no setting 'point'. Did you mean 'points'"),
        (TOML.replace("[points]", ""), "go under a line `[points]`"),
        (TOML + "seed = 1", "Move it above"),
        (TOML + "count_votes = 1", "only once"),
        (TOML.replace("2.5", "2,5"), "decimals with a point"),
        (TOML.replace('"Übung"', "“Übung”"), "straight quotes"),
        (TOML.replace('"', ""), "Put text in quotes"),
        *(
            (TOML.replace("2.5", bad), "`count_votes` must be a number")
            for bad in ("-1", "nan", "true", '"2"')
        ),
        ("memory = 100\n" + TOML, "from 512"),
        ('visibility = "visibel"\n' + TOML, "Did you mean 'visible'"),
        ('exercises = "gone.py"\n' + TOML, "no file"),
        (TOML.partition("\n")[2], "no title"),
        ("", "lists no exercises"),
    ],
)
def test_a_mistake_in_the_file_is_named(assignment, text, cause):
    with pytest.raises(Refusal, match=f"hw.toml: .*{re.escape(cause)}"):
        assignment(text)


def test_the_examples_cover_the_core_course():
    homeworks = [read_assignment(path) for path in EXAMPLES.glob("hw*.toml")]
    chapters = {
        exercise.chapter for exercise in exercises() for each in homeworks if exercise.name in each.points
    }
    assert chapters == {chapter.name for chapter in CHAPTERS[:13]}
    assert {(len(each.points), sum(each.points.values())) for each in homeworks} == {(6, 10)}


@pytest.mark.slow
def test_no_exercise_of_the_book_takes_its_solution_to_the_grader():
    for exercise in exercises():
        source = public_source(from_book(exercise))
        assert "solution=None" in source and "Solution(" not in source, exercise.name
        assert all(values.reference is None for values in build(source).values), exercise.name


@pytest.mark.parametrize(
    "code",
    [
        PLAIN,
        PLAIN.replace("V(cases, secret)", "checking.Values(reference=lambda x: secret(x), cases=cases)"),
        PLAIN.replace("secret)", "secret, mistakes=[checking.Mistake(lambda x: -secret(x), 'Sign.')])"),
        f"EXERCISES = [{PLAIN[8:]}, {PLAIN[8:].replace('scale', 'SECRET_exam')}]",
        f"EXERCISES = [{PLAIN[8:].replace('scale', 'SECRET_exam')}]\nEXERCISES.append({PLAIN[8:]})",
        f"def values():\n    return [V(cases, secret)]\n{PLAIN.replace('[V(cases, secret)]', 'values()')}",
    ],
    ids=["plain", "keywords", "a mistake", "in a list", "appended", "from a function"],
)
def test_the_private_parts_are_struck_out(declare, code):
    declaration = declare(code)
    question = record(declaration, 0)
    assert not re.search("secret|7777", question.source, re.IGNORECASE)
    prove_self_check(declaration, question)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (
            PLAIN.replace(
                "values=",
                "techniques=[Technique('A.', lambda f, _: require(f(1) == secret(1), 'B'))], values=",
            ),
            "`secret`, from line 10",
        ),
        (
            f"def make(ref):\n    return {PLAIN[8:].replace('secret', 'ref')}\nscale = make(np.negative)",
            "`ref`",
        ),
        (f"for ref in [np.negative]:\n    {PLAIN.replace('secret', 'ref')}", "`ref`"),
        (PLAIN.replace("V(cases, secret)", "V(*[cases, np.negative])"), "would give away"),
        (f"COMMON['hints'] = ['def scale(x):\\n  return 7777 * x']\n{PLAIN}", "the text of its solution"),
        (PLAIN.replace("secret", "lambda x: x"), "The solution of 'scale' does not pass"),
        (f"COMMON['starter'] = 'def scale(x): return x * 7777'\n{PLAIN}", "The starter of 'scale' passes"),
        (PLAIN.replace("cases", "lambda _: cases(np.random.default_rng())"), "not from `rng`"),
        (PLAIN.replace("secret", "lambda x: 1 / 0"), "raised ZeroDivisionError"),
        (PLAIN.replace("secret", "str"), "made of numbers"),
        ("import helpers_of_mine", "line 15 of .*own.py raised ModuleNotFoundError"),
        ("", "declares no exercise"),
        (PLAIN.replace("cases, secret", "lambda r: cases(r) * secret(1), lambda x: secret(x)"), "`secret`"),
        (
            f"def make(code):\n    return {PLAIN[8:]}\n".replace("SOLUTION", "Solution(code, '', '', '')")
            + "scale = make('1')",
            "`code`",
        ),
        (
            "class Both:\n    def __call__(self, x): return x\n    def cases(self, rng): return cases(rng)\n"
            + PLAIN.replace("cases, secret", "Both().cases, Both()"),
            "`Both`",
        ),
        ("EXERCISES = [" + PLAIN[8:].replace('"scale"', "n") + " for n in ['scale', 'exam']]", "of its own"),
        (PLAIN.replace("SOLUTION", "'def scale(x): ...'"), "must be a `Solution"),
        (PLAIN.replace("[V(cases, secret)]", "V(cases, secret)"), "must be a list of `Values`"),
    ],
    ids=range(18),
)
def test_an_unfit_exercise_is_refused(declare, code, cause):
    with pytest.raises(Refusal, match=cause):
        declaration = declare(code)
        prove_self_check(declaration, record(declaration, 0))


def test_a_handout_has_no_f_string_that_python_3_11_cannot_read(declare):
    text = """f"{{a}} {'b' * 2!r:>{'6'}} {dict(c=1.5)['c']:.2f} {f'{1 + 1}'}\""""
    source = public_source(declare(f"COMMON['task'] = {text}\n{PLAIN}"))
    assert build(source).task == "{a}   'bb' 1.50 2"
    fields = [node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FormattedValue)]
    assert not [each for each in fields if "'" in ast.unparse(each)]


def test_cases_that_ignore_the_seed_are_noticed(declare):
    assert uses_the_seed(declare(PLAIN).exercise)
    assert not uses_the_seed(declare(PLAIN.replace("cases", "lambda _: [Case(x=1.0)]")).exercise)


@pytest.mark.parametrize(
    "actual",
    [
        None,
        1,
        2.0,
        1j,
        "a",
        len,
        [1.0, 2.0],
        (jnp.ones(2), 2),
        {"a": 1, (1, 2): 2},
        {"b": None},
        np.ones((0, 2)),
    ]
    + [jnp.array([1, 2], jnp.bfloat16), np.array([1, np.nan]), jax.random.key(0), BCOO.fromdense(jnp.eye(2))],
    ids=repr,
)
def test_a_result_is_judged_alike_on_both_sides_of_the_sandbox(actual):
    for expected in [
        1,
        np.array([1.0, 2.0]),
        (np.ones(2), 2),
        {"a": 1, (1, 2): 2},
        scipy.sparse.eye_array(2),
    ]:
        sent = decode_result(encode_result(actual)), decode_result(encode_reference(expected))
        here, there = compare(actual, expected, 0, 0), compare(*sent, 0, 0)
        assert bool(here) == bool(there)
        if here and not isinstance(actual, complex):  # That travels as an array.
            assert (headline(here), here.advice) == (headline(there), there.advice)


@pytest.mark.once
def test_from_the_handout_to_the_grade(tmp_path, monkeypatch, read_grades):
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXAMPLES / "quiz_exercises.py", ".")
    Path("quiz.toml").write_text("seed = 918273645\n" + (EXAMPLES / "quiz.toml").read_text())
    said = CliRunner().invoke(main, ["assign", "quiz.toml", "--out", "out"], catch_exceptions=False).output
    assert "carries your spread_cases," in said and "solutions are public" in said
    assert [path.name for path in Path("out").iterdir()] == ["quiz.ipynb"]
    book = nbformat.read("out/quiz.ipynb", as_version=4)
    nbformat.validate(book)
    (packed,) = handout._unpack(book.cells[1].source.split('"""')[1])
    everything = Path("out/quiz.ipynb").read_text(encoding="utf-8") + repr(packed)
    assert "`row_spreads` (3 points)" in everything
    private = [
        "918273645",
        str(seed_for("918273645", "row_spreads")),
        "ptp",
        "max(row)",
        "row.max()",
        ".add(1)",
    ]
    assert not [text for text in private if text in everything]

    starter = book.cells[3].source
    book.cells[3].source = starter.replace("...", "return xs.max(0) - xs.min(0)")
    book.cells += [nbformat.v4.new_code_cell(starter.replace("...", "return xs.max(1) - xs.min(1)"))]
    execute(book)
    shown = [cell.outputs[0].data["text/plain"] for cell in book.cells if cell.cell_type == "code"]
    assert "measured the columns" in shown[1] and "not started" in shown[2] and "passed" in shown[3]

    nbformat.write(book, "ada.ipynb")
    CliRunner().invoke(
        main,
        ["grade", "quiz.toml", "ada.ipynb", "--out", "grades", "--isolation=off"],
        catch_exceptions=False,
    )
    assert list(read_grades(Path("grades"))["ada"].values()) == ["ada", "3", "0", "3", ""]


def test_an_edited_handout_is_not_replaced(tmp_path, assignment):
    path = tmp_path / "hw.ipynb"
    handout.write_handout(assignment(), [], path)
    handout.write_handout(assignment(TOML), [], path)
    edited = path.read_text(encoding="utf-8").replace("Übung", "My words")
    path.write_text(edited, encoding="utf-8")
    with pytest.raises(Refusal, match="has been edited"):
        handout.write_handout(assignment(), [], path)
    assert "My words" in path.read_text(encoding="utf-8")


def test_an_open_assignment_points_to_no_solution_and_checks_in_float32():
    def minutes_elapsed(seconds):
        return (seconds.astype(float) - seconds[0].astype(float)) / 60

    with jax.enable_x64():
        assert check("minutes_elapsed", minutes_elapsed)
        open_assignment("minutes_elapsed")
        assert not check("minutes_elapsed", minutes_elapsed)
    assert "solution(" not in hint("minutes_elapsed", 9)
    with pytest.raises(LookupError, match="withheld"):
        solution("minutes_elapsed")


def test_a_handout_in_format_1_opens():
    namespace = {}
    exec(
        nbformat.read(Path(__file__).parent / "formats" / "1" / "quiz.ipynb.json", 4).cells[1].source,
        namespace,
    )
    assert check("row_spreads", lambda xs: jnp.ptp(xs, axis=1))
    assert "measured the columns" in check("row_spreads", lambda xs: jnp.ptp(xs, axis=0)).message
    assert "one row" in hint("row_spreads")


def test_a_damaged_first_cell_is_explained():
    with pytest.raises(ValueError, match="Copy it again"):
        open_assignment("row_spreads", packed="eNq")
