import logging

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jaxbook import exercises
from jaxbook.chapters.debugging import BadLeaf, Parting, capture_log, first_difference, non_finite
from jaxbook.checking.snippets import define


def test_non_finite_counts_and_locates():
    weights = np.ones((3, 4))
    weights[1, 2], weights[2, 0], weights[2, 3] = -np.inf, np.nan, np.nan
    tree = {"bias": jnp.zeros(3), "layers": [(jnp.array(weights), float("inf"))]}
    assert non_finite(tree) == [
        BadLeaf("['layers'][0][0]", nans=2, infinities=1, first=(1, 2)),
        BadLeaf("['layers'][0][1]", nans=0, infinities=1, first=()),
    ]


@pytest.mark.parametrize("dtype", [jnp.bfloat16, jnp.float16, jnp.float32, jnp.complex64])
def test_non_finite_reads_every_kind_of_float(dtype):
    assert non_finite(jnp.array([1, np.nan], dtype)) == [BadLeaf("", 1, 0, (1,))]


def test_non_finite_passes_over_what_cannot_be_nan():
    assert non_finite([jax.random.key(0), "nan", None, 3, jnp.arange(2), jnp.zeros(0), len]) == []


def test_non_finite_does_not_round_a_double_to_infinity():
    assert non_finite([np.array([1e300]), 1e300]) == []


def test_non_finite_works_through_a_callback():
    found = []
    jax.jit(lambda x: jax.debug.callback(lambda t: found.extend(non_finite(t)), {"x": jnp.log(x)}))(0.0)
    jax.effects_barrier()
    assert found == [BadLeaf("['x']", 0, 1, ())]


@pytest.mark.parametrize("helper", [non_finite, lambda x: first_difference(x, np.ones(2))])
def test_a_tracer_is_refused(helper):
    with pytest.raises(TypeError, match="got a tracer"):
        jax.jit(helper)(jnp.ones(2))


def test_first_difference_agrees_with_a_loop():
    rng = np.random.default_rng(0)
    for _ in range(30):
        expected = {"a": rng.normal(size=(9, 2, 3)), "b": rng.normal(size=9)}
        actual = {name: leaf + (rng.random(leaf.shape) < 0.05) for name, leaf in expected.items()}
        partings = (
            Parting(step, f"['{name}']", at, actual[name][step][at], leaf[step][at])
            for step in range(9)
            for name, leaf in expected.items()
            for at in np.ndindex(leaf.shape[1:])
            if actual[name][step][at] != leaf[step][at]
        )
        assert first_difference(actual, expected) == next(partings, None)


@pytest.mark.parametrize(
    ("actual", "expected", "step"),
    [
        ([1.0, 1000.01], [1.0, 1000.0], None),
        ([1.0, 1001.0], [1.0, 1000.0], 1),
        ([np.nan, np.inf], [np.nan, np.inf], None),
        ([1.0, np.nan], [1.0, 1.0], 1),
        ([1.0, 1.0], [1.0, np.nan], 1),
        ([np.inf], [-np.inf], 0),
        ([1, 10**6 + 1], [1, 10**6], 1),
        ([True, False], [True, True], 1),
        ([1j, 2j], [1j, -2j], 1),
    ],
)
def test_what_counts_as_a_difference(actual, expected, step):
    parting = first_difference(jnp.array(actual), np.array(expected))
    assert (parting and parting.step) == step


def test_tolerances_can_be_set():
    runs = np.array([1.0, 2.1]), np.array([1.0, 2.0])
    assert first_difference(*runs, rtol=0.06) is None
    assert first_difference(*runs, rtol=0, atol=0.11) is None
    assert first_difference(*runs, rtol=0, atol=0.06).step == 1


def test_first_difference_reads_keys_and_bfloat16():
    keys = jax.random.split(jax.random.key(0), 3)
    assert first_difference(keys, keys) is None
    assert first_difference(keys, keys[jnp.array([0, 1, 1])]).step == 2
    assert first_difference(jnp.array([1, 3], jnp.bfloat16), np.array([1.0, 2.0])).step == 1


@pytest.mark.parametrize(
    ("actual", "expected", "options", "error", "message"),
    [
        (np.ones((3, 1)), np.ones(3), {}, ValueError, r"shape \(3, 1\), but expected has shape \(3,\)"),
        (np.ones(2), [1.0, 1.0], {}, ValueError, "one structure"),
        ([1.0, 2.0], [1.0, 2.0], {}, ValueError, "counts the steps"),
        (None, None, {}, ValueError, "nothing to compare"),
        (np.array(["a"]), np.array(["a"]), {}, TypeError, "must hold numbers"),
        (np.ones(2), np.ones(2), {"atol": -1}, ValueError, "at least 0"),
    ],
)
def test_first_difference_refuses_what_it_cannot_compare(actual, expected, options, error, message):
    with pytest.raises(error, match=message):
        first_difference(actual, expected, **options)


def test_capture_log_takes_the_messages_and_then_gives_the_logger_back(caplog):
    logger = logging.getLogger("jax.example")
    with pytest.raises(ZeroDivisionError), capture_log() as outer:
        logger.warning("first %d", 1)
        with capture_log() as inner:
            logger.warning("second")
        logger.warning("third")
        raise ZeroDivisionError
    logger.warning("fourth")
    assert (outer, inner, caplog.messages) == (["first 1", "third"], ["second"], ["fourth"])


def starter_and_solution(name):
    [exercise] = [exercise for exercise in exercises("debugging") if exercise.name == name]
    return define(exercise.starter, name), define(exercise.solution.code, name)


def test_disable_jit_hides_the_bug_in_running_cost():
    starter, _ = starter_and_solution("running_cost")
    args = jnp.ones(3), jnp.array([1.0, 10.0])
    with jax.disable_jit():
        assert starter(*args).tolist() == [1, 11, 12]
    assert starter(*args).tolist() != [1, 11, 12]


@pytest.mark.parametrize(
    ("name", "hidden", "shown"),
    [
        ("block_totals", (jnp.arange(48.0), 24), (jnp.arange(50.0), 24)),
        (
            "cascade",
            (jnp.array([2.0, 0.0]), jnp.full((3, 2), 0.1), jnp.full(2, 2.0), 1.0),
            (jnp.array([2.0, 0.0]), jnp.full((3, 2), 2.0), jnp.full(2, 2.0), 1.0),
        ),
    ],
)
def test_a_starter_is_right_where_its_statement_says_so(name, hidden, shown):
    starter, solution = starter_and_solution(name)
    assert first_difference(starter(*hidden), solution(*hidden)) is None
    assert first_difference(starter(*shown), solution(*shown)) is not None
