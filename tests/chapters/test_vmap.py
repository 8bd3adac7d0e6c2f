import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jaxbook.chapters.vmap import batched_convolve, convolve, convolve_all_pairs
from jaxbook.programs import measure_jaxpr

pytestmark = pytest.mark.once

sizes, seeds = st.integers(1, 6), st.integers(0, 2**32 - 1)


@given(sizes, sizes, st.integers(0, 9), seeds)
def test_all_three_agree_with_numpy(batch, taps, extra, seed):
    rng = np.random.default_rng(seed)
    signals, kernels = rng.normal(size=(batch, taps + extra)), rng.normal(size=(batch, taps))
    table = np.array([[np.correlate(signal, kernel) for kernel in kernels] for signal in signals])
    np.testing.assert_allclose(convolve(signals[0], kernels[0]), table[0, 0], atol=1e-5)
    np.testing.assert_allclose(jax.jit(batched_convolve)(signals, kernels), table.diagonal().T, atol=1e-5)
    np.testing.assert_allclose(convolve_all_pairs(signals, kernels), table, atol=1e-5)


@pytest.mark.parametrize("taps", [32, 33, 64, 65, 66, 200])
@pytest.mark.parametrize("odd_one", [0.5, np.nan, np.inf])
def test_long_kernels_count_each_tap_once_and_keep_nan_to_its_windows(taps, odd_one):
    signals, kernels = np.float32(np.arange(800).reshape(2, 400) % 7), np.float32(np.arange(2 * taps) % 5 + 1)
    signals[0, 300], kernels = odd_one, kernels.reshape(2, taps)
    table = np.array([[np.correlate(signal, kernel) for kernel in kernels] for signal in signals])
    np.testing.assert_array_equal(convolve_all_pairs(signals, kernels), table)


def test_a_complex_kernel_is_not_conjugated():
    np.testing.assert_allclose(convolve([1, 2, 3], [1j, 1]), [2 + 1j, 3 + 2j])


def test_gradient_in_the_kernel_is_the_sum_of_the_windows():
    gradient = jax.grad(lambda kernel: convolve(jnp.arange(5.0), kernel).sum())(jnp.ones(3))
    np.testing.assert_allclose(gradient, [3, 6, 9])


def test_a_long_kernel_makes_no_longer_a_program():
    short, long = (measure_jaxpr(convolve, jnp.ones(5000), jnp.ones(taps)).size for taps in (40, 3000))
    assert long == short


@pytest.mark.parametrize(
    ("fn", "inputs", "weights", "cause"),
    [
        (convolve, (2, 5), (3,), "one signal"),
        (convolve, (5,), (0,), "must not be empty"),
        (batched_convolve, (2, 3), (2, 4), "longer than the signal"),
        (batched_convolve, (2, 5), (3,), "rows of two matrices"),
        (batched_convolve, (2, 5), (3, 3), "one kernel for each signal"),
        (convolve_all_pairs, (5,), (1, 3), "rows of two matrices"),
    ],
)
def test_wrong_shapes_are_named(fn, inputs, weights, cause):
    with pytest.raises(ValueError, match=cause):
        fn(jnp.ones(inputs), jnp.ones(weights))
