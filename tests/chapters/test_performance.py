import sys

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jaxbook.chapters.performance import fast_convolve, import_numba, race
from jaxbook.checking import floats
from jaxbook.programs import measure_jaxpr, scratch_bytes


@jax.vmap
def by_jax(signal, kernel):
    return jnp.convolve(signal, kernel[::-1], "valid", precision="highest")


def by_numpy(signals, kernels):
    return np.array([np.correlate(signal, kernel) for signal, kernel in zip(signals, kernels, strict=True)])


@pytest.mark.parametrize("taps", [1, 9, 70])
def test_fast_convolve_agrees_with_numpy(taps):
    rng = np.random.default_rng(0)
    signals, kernels = rng.normal(size=(3, 90)), rng.normal(size=(3, taps))
    np.testing.assert_allclose(fast_convolve(signals, kernels), by_numpy(signals, kernels), atol=1e-5)


@pytest.mark.parametrize("dtype", ["int8", "bool", "bfloat16", "complex64"])
def test_dtypes_are_those_of_jax(dtype):
    signals, kernels = jnp.full((1, 4), 100).astype(dtype), jnp.full((1, 2), 4).astype(dtype)
    actual, expected = fast_convolve(signals, kernels), by_jax(signals, kernels)
    assert (actual.dtype, actual.tolist()) == (expected.dtype, expected.tolist())


@pytest.mark.parametrize("taps", [3, 40])
def test_gradients_and_batches_are_those_of_jax(taps):
    rng = np.random.default_rng(0)
    args = rng.normal(size=(2, 3, 50)), rng.normal(size=(2, 3, taps))

    def gradients(convolve):
        return jax.jit(jax.vmap(jax.grad(lambda *args: jnp.sin(convolve(*args)).sum(), (0, 1))))(*args)

    for actual, expected in zip(gradients(fast_convolve), gradients(by_jax), strict=True):
        np.testing.assert_allclose(actual, expected, atol=1e-3)


def test_a_long_kernel_grows_neither_the_program_nor_the_gradients_memory():
    sizes = [measure_jaxpr(fast_convolve, floats(2, 10**6), floats(2, taps)).size for taps in (64, 64_000)]
    assert sizes[0] == sizes[1]
    slopes = jax.grad(lambda *args: (fast_convolve(*args) ** 2).sum(), (0, 1))
    assert scratch_bytes(slopes, floats(1, 10**5), floats(1, 4096)) < 50 * 4 * 10**5


@pytest.mark.parametrize(
    ("shapes", "message"),
    [(((2, 3), (2, 4)), "longer than"), (((2, 3), (3, 1)), "one kernel for each"), (((3,), (2,)), "rows")],
)
def test_fast_convolve_names_a_wrong_shape(shapes, message):
    with pytest.raises(ValueError, match=message):
        fast_convolve(*map(np.ones, shapes))


def test_entrants_take_turns_after_one_call_each():
    calls = []
    times = race({name: lambda name=name: calls.append(name) or 1.0 for name in "ab"}, rounds=2, budget=0)
    assert "".join(calls) == "ab" + "aaaabbbb" * 2
    assert [len(timing.runs) for timing in times.values()] == [6, 6]


def test_compilation_is_kept_apart_and_recompiling_is_noticed():
    x, once = jnp.ones(3), jax.jit(lambda x: x + 1)
    times = race({"once": lambda: once(x), "always": lambda: jax.jit(lambda x: x + 1)(x)}, rounds=1, budget=0)
    assert times["once"].compilation > 0
    assert [timing.recompiles for timing in times.values()] == [False, True]


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (np.ones(3), np.ones((3, 1)), r"shape \(3, 1\), not \(3,\)"),
        (1.0, np.nan, "it gives nan, not 1.0"),
        (1e-6, -5e-5, "it gives -5e-05"),
        (11.0, np.float32(7.0000005), "it gives 7.0, not 11.0"),
        (10**6, 10**6 + 1, "it gives 1000001"),
        ((1.0, 2.0), 1.0, "1 arrays, not 2"),
        (None, None, "returns nothing"),
    ],
)
def test_results_that_differ_stop_the_race(first, second, message):
    with pytest.raises(ValueError, match=message):
        race({"a": lambda: first, "b": lambda: second})


def test_a_small_difference_is_shown_in_full():
    with pytest.raises(ValueError, match=r"it gives 1\.000001, not 1\.0\."):
        race({"a": lambda: 1.0, "b": lambda: 1.000001}, rtol=1e-8)


def test_an_entrant_cannot_overwrite_the_result_that_it_is_held_to():
    shared = np.zeros(2)
    with pytest.raises(ValueError, match="does not agree"):
        race({"a": lambda: shared, "b": lambda: np.add(shared, 1, out=shared)})


def test_a_result_in_place_of_a_function_is_named():
    with pytest.raises(TypeError, match="'a' is not a function"):
        race({"a": np.ones(2)})
    with pytest.raises(ValueError, match="needs an entrant"):
        race({})


def test_a_missing_numba_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    with pytest.raises(ModuleNotFoundError, match="pip install numba"):
        import_numba()
