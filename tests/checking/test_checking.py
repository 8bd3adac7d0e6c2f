"""The checker itself, on an exercise declared as an instructor would declare it."""

import copy
import dataclasses
import pickle
import sys

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import jaxbook
from jaxbook import check, hint
from jaxbook.checking import (
    Case,
    Exercise,
    NotFinite,
    Raised,
    Solution,
    Values,
    WrongShape,
    WrongType,
    compare,
    constant_size,
    describe,
    floats,
    headline,
    logarithmic_size,
    no_loop,
    require,
    wording,
)
from jaxbook.checking.snippets import complete, define
from jaxbook.checking.starters import fingerprint

pytestmark = pytest.mark.usefixtures("quick_compilation")

ROW_SUMS = Exercise(
    "row_sums",
    level=1,
    task="Add up each row.",
    starter="def row_sums(xs):\n    ...",
    hints=["Which axis?", "Axis 1."],
    values=[
        Values(
            lambda rng: [Case(xs=np.arange(6.0).reshape(2, 3)), Case(xs=rng.normal(size=(5, 3)))],
            lambda xs: xs.sum(axis=1),
        )
    ],
    techniques=[no_loop("rows", lambda n: [floats(n, 3)])],
    solution=Solution("row_sums = lambda xs: xs.sum(1)", "Why.", "row_sums = jax.vmap(jnp.sum)", "Or."),
)


def unrolled(xs):
    return jax.lax.scan(lambda _, row: (None, row.sum()), None, xs, unroll=True)[1]


def by_callback(xs):
    return jax.pure_callback(lambda a: np.asarray(a).sum(1), jax.ShapeDtypeStruct(xs.shape[:1], xs.dtype), xs)


def with_a_typo(xs):
    return jnp.sum(sx, axis=1)  # noqa: F821


@pytest.mark.parametrize(
    ("answer", "explanation"),
    [
        (lambda xs: (xs.sum(1), None)[1], "returned None, expected an array of shape (2,)"),
        (lambda xs: [row.sum() for row in xs], "a list of 2 items"),
        (lambda xs: (xs.sum(1),), "one of its items"),
        (lambda xs: "3, 12", "returned a str"),
        (lambda xs: xs.sum, "Did you mean to call it?"),
        (lambda xs: np.array([None, None]), "expected an array"),
        (lambda xs: jax.random.split(jax.random.key(0)), "expected an array"),
        (lambda xs: xs.sum(0), "returned shape (3,), expected (2,)"),
        (lambda xs: xs.sum(1, keepdims=True), "returned shape (2, 1)"),
        (lambda xs: xs.sum(1) * jnp.nan, "at [0] it returned nan, expected 3"),
        (lambda xs: xs.sum(1) + 1j, "returned 3+1j"),
        (lambda xs: jnp.array([3.0, 12.0]), "returned shape (2,), expected (5,)"),
        (lambda: 1, "will be called as `row_sums(xs)`"),
        (lambda xs, axis: 1, "its signature is `row_sums(xs, axis)`"),
        (jnp.ones(2), "Pass it without calling it"),
        (None, "was given None"),
        (lambda xs: sys.exit(3), "raised SystemExit: 3"),
        (with_a_typo, "return jnp.sum(sx, axis=1)"),
        (lambda xs: np.asarray(xs).sum(1), "Under `jit`"),
        (lambda xs: np.asarray(xs).sum(1)[:2], "returned shape (2,), expected (5,)"),
        (lambda xs: xs.sum(1) if xs.max() > -9 else 0, "`jnp.where`"),
        (by_callback, "calls back to Python"),
        (jax.jit(lambda xs: jnp.stack([row.sum() for row in xs])), "grows with the number of rows"),
        (unrolled, "grows with the number of rows"),
        (lambda xs: jax.lax.map(jnp.sum, xs, batch_size=64), "sequential loop"),
    ],
)
def test_a_wrong_answer_is_explained_and_does_not_raise(answer, explanation):
    result = check(ROW_SUMS, answer)
    assert (result.status, result.passed, bool(result)) == ("failed", False, False)
    assert explanation in result.message


def with_debugging(xs):
    jax.debug.print("{}", xs[0, 0])
    return xs.sum(1)


@pytest.mark.parametrize(
    "answer",
    [
        jax.vmap(jnp.sum),
        lambda rows, axis=1: rows.sum(axis),
        lambda xs: sum(xs[:, column] for column in range(3)),
        lambda xs: jax.lax.fori_loop(0, 3, lambda j, total: total + xs[:, j], jnp.zeros(len(xs))),
        with_debugging,
        lambda xs: np.eye(len(xs), dtype=np.float32) @ xs.sum(1),
        lambda xs: jnp.diag(xs.sum(1)).ravel()[jnp.arange(len(xs)) * (len(xs) + 1) % len(xs) ** 2],
    ],
)
def test_right_answers_pass_twice(answer):
    assert [check(ROW_SUMS, answer).status for _ in range(2)] == ["passed", "passed"]


def test_a_python_loop_is_stopped_before_the_later_cases():
    shapes = []

    def looped(xs):
        shapes.append(xs.shape)
        return jnp.stack([row.sum() for row in xs])

    assert "grows" in check(ROW_SUMS, looped).message
    assert (5, 3) not in shapes


def test_a_rule_about_jit_is_not_applied_where_jit_is_disabled():
    def call(answer, xs):
        traced = []
        jax.jit(lambda: traced.append(isinstance(jnp.sin(xs), jax.core.Tracer)))()
        require(traced[0], "It is compiled.")
        return answer(xs)

    values = Values(lambda rng: [Case(xs=np.eye(2))], lambda xs: xs.sum(1), call=call)
    assert check(dataclasses.replace(ROW_SUMS, values=[values]), lambda xs: (xs * (xs > 0)).sum(1)).passed


def test_an_error_under_jit_is_reported_and_not_the_slowness_that_follows():
    def in_python(xs):
        while len(xs) > 2:
            pass
        return np.asarray(xs).sum(1)

    assert isinstance(check(ROW_SUMS, in_python, timeout=1).failure, Raised)


def test_constant_size_allows_a_compiled_loop():
    lenient = dataclasses.replace(ROW_SUMS, techniques=[constant_size("rows", lambda n: [floats(n, 3)])])
    assert check(lenient, lambda xs: jax.lax.map(jnp.sum, xs)).passed
    assert not check(lenient, unrolled).passed


def test_a_matrix_inside_a_container_keeps_its_rows_aligned():
    assert describe({"w": (np.eye(2),), "b": 1}) == "{'w': ([[1, 0],\n        [0, 1]],),\n 'b': 1}"


@pytest.mark.parametrize(
    ("answer", "detail"),
    [
        (lambda xs: jax.tree.map(jnp.add, {"w": [xs]}, {"w": (xs,)}), "tree['w']"),
        (lambda xs: jax.lax.cond(True, lambda: 1.0, lambda: 0), "int32[]"),
        (lambda xs: xs > 0 & xs < 1, "in brackets"),
    ],
)
def test_an_error_keeps_the_detail_that_explains_it(answer, detail):
    assert detail in check(ROW_SUMS, answer).message


def test_logarithmic_size_allows_halving_but_not_unrolling():
    def by_halves(xs):
        return jnp.diff(jax.lax.associative_scan(jnp.add, xs.sum(axis=1)), prepend=0)

    def with_rule(rule):
        return dataclasses.replace(ROW_SUMS, techniques=[rule("rows", lambda n: [floats(n, 3)])])

    assert check(with_rule(logarithmic_size), by_halves).passed
    assert "grows with" in check(with_rule(constant_size), by_halves).message
    assert "grows with" in check(with_rule(logarithmic_size), unrolled).message


def test_a_jitted_answer_follows_its_redefined_helper():
    helper = [jnp.max]
    answer = jax.jit(lambda xs: helper[0](xs, axis=1))
    assert not check(ROW_SUMS, answer).passed
    helper[0] = jnp.sum
    assert check(ROW_SUMS, answer).passed


def test_a_broken_starter_counts_as_started_once_any_part_changes():
    starter = "AXIS = 0\ndef row_sums(xs):\n    return jnp.sum(xs, axis=AXIS)"
    exercise = dataclasses.replace(ROW_SUMS, starter=starter)
    edits = {"0  # Hm.": "not started", "None": "failed", "1": "passed"}
    for edit, status in edits.items():
        assert check(exercise, define(complete(starter.replace("0", edit)), "row_sums")).status == status


@pytest.mark.parametrize(
    ("old", "new"),
    [("cls(0)", "cls(1)"), ("return 0", "return 1"), ("field()", "field(metadata={'static': True})")],
)
def test_any_edit_to_a_class_tells_it_from_its_starter(old, new):
    code = """
        from dataclasses import dataclass, field
        @dataclass
        class Box:
            size: int = field()
            @classmethod
            def make(cls): return cls(0)
            @property
            def area(self): return 0
    """
    first, again, edited = (define(complete(each), "Box") for each in (code, code, code.replace(old, new)))
    assert fingerprint(first) == fingerprint(again) != fingerprint(edited)


def test_an_exercise_can_replace_the_usual_advice():
    exercise = dataclasses.replace(ROW_SUMS, advice={"NameError": "Mine.", "returned None": "Mine too."})
    assert check(exercise, with_a_typo).message.endswith("]]\n\nMine.")
    assert check(exercise, lambda xs: [None][0]).message.endswith("]]\n\nMine too.")


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (with_a_typo, "An error."),
        (lambda xs: xs.sum(0), "Three."),
        (lambda xs: xs, "A shape."),
        (lambda xs: (xs, xs), "A pair."),
        (lambda xs: xs.sum(1) / 0, "Not finite."),
        (lambda xs: xs.max(1), ""),
    ],
)
def test_advice_by_kind_survives_new_wording(answer, advice, monkeypatch):
    keys = {
        Raised.matching("^NameError: .*sx"): "An error.",
        WrongShape.where(lambda failure: failure.actual.shape == (3,)): "Three.",
        WrongShape: "A shape.",
        WrongType.tuple_of(2): "A pair.",
        NotFinite: "Not finite.",
    }
    monkeypatch.setattr(wording, "_paragraphs", lambda failure: ["Reworded."])
    assert (
        check(dataclasses.replace(ROW_SUMS, advice=keys), answer).message == f"Reworded.\n\n{advice}".strip()
    )


def test_new_wording_does_not_make_an_attempt_look_like_the_starter(monkeypatch):
    monkeypatch.setattr(wording, "_paragraphs", lambda failure: ["Reworded."])
    test_a_broken_starter_counts_as_started_once_any_part_changes()


def test_a_result_can_be_sent_to_another_process():
    result = check(ROW_SUMS, lambda xs: lambda: xs)
    assert pickle.loads(pickle.dumps(result)) == result


def test_large_whole_numbers_are_shown_in_full():
    complaint = headline(compare(jnp.array([20_000_000.0]), np.array([20_000_001]), 0, 0))
    assert "returned 20000000, expected 20000001" in complaint


def test_ctrl_c_is_not_swallowed():
    def interrupted(xs):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check(ROW_SUMS, interrupted)


def test_small_arrays_are_drawn_without_opening_a_figure():
    import matplotlib.pyplot as plt

    before = plt.get_fignums()
    assert "data:image/png" in check(ROW_SUMS, lambda xs: xs.max(1))._repr_html_()
    assert "data:image/png" in check(ROW_SUMS, lambda xs: xs.sum(0))._repr_html_()
    assert "<img" not in check(ROW_SUMS, lambda xs: jnp.ones(500))._repr_html_()
    assert plt.get_fignums() == before


def test_a_learners_text_stays_text():
    def answer(xs):
        raise ValueError("<b>`<i>`</b>")

    page = check(ROW_SUMS, answer)._repr_html_()
    assert "&lt;b&gt;" in page
    assert "<i>" not in page


def test_nested_results_say_where_they_differ():
    expected = {"a": (np.ones(2), 3)}
    assert compare({"a": [jnp.ones(2), 3.0]}, expected, 0, 0) is None
    assert "`result['a'][1]`" in headline(compare({"a": (jnp.ones(2), 4)}, expected, 0.5, 0))
    assert "keys ['b']" in headline(compare({"b": 1}, expected, 0, 0))


def test_the_statement_lists_only_what_goes_beyond_the_common_rules():
    assert ROW_SUMS.statement.endswith(
        "*Also checked:* It has no Python loop or sequential JAX loop over the rows."
    )
    assert dataclasses.replace(ROW_SUMS, techniques=[]).statement == "Add up each row."
    loose = dataclasses.replace(ROW_SUMS.values[0], rtol=1e-3, jit=False)
    assert dataclasses.replace(ROW_SUMS, values=[loose], techniques=[]).rules == [
        "A value may be off by 0.1% of its size plus 0.00001.",
        "The check adds no `jit` around it.",
    ]


def test_the_statement_says_one_rule_for_two_axes_once():
    values = dataclasses.replace(ROW_SUMS.values[0], static=["a", "b", "c"])
    rules = [no_loop("rows", list), no_loop("columns", list), constant_size("steps", list)]
    assert dataclasses.replace(ROW_SUMS, values=[values], techniques=rules).rules == [
        "Under `jit`, `a`, `b` and `c` are static.",
        "It has no Python loop or sequential JAX loop over the rows or the columns.",
        "The number of operations does not grow with the number of steps.",
    ]


@pytest.mark.parametrize("function", [lambda name: check(name, abs), hint, jaxbook.solution])
def test_an_unknown_name_suggests_the_nearest(function):
    with pytest.raises(ValueError, match="Did you mean 'pairwise_distances'"):
        function("pairwise_distance")


def test_hints_run_out_gently():
    assert "Which axis?" in hint(ROW_SUMS)
    assert "last hint" in hint(ROW_SUMS, 9)
    with pytest.raises(ValueError, match="numbered from 1"):
        hint(ROW_SUMS, 0)


def test_a_solution_can_be_copied():
    assert copy.deepcopy(ROW_SUMS.solution).code == ROW_SUMS.solution.code


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"name": "row sums"}, "named after a function"),
        ({"advice": {TypeError: "No."}}, "Raised.matching"),
        ({"level": 4}, "1, 2 or 3"),
        ({"hints": "One."}, "list of at least one"),
        ({"values": [], "techniques": []}, "any answer would pass"),
    ],
)
def test_a_faulty_declaration_is_refused(change, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        dataclasses.replace(ROW_SUMS, **change)


def test_none_in_a_result_matches_only_none():
    expected = {"w": np.ones(2), "b": None}
    assert compare({"w": jnp.ones(2), "b": None}, expected, 0, 0) is None
    assert compare({"w": jnp.ones(2), "b": 0.0}, expected, 0, 0).path == ("b",)
