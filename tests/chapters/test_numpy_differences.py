import jax
import jax.numpy as jnp
import numpy as np
import pytest
import scipy.ndimage
from hypothesis import given
from hypothesis import strategies as st

from jaxbook.chapters.numpy_differences import deposit, diffuse

sizes, seeds = st.integers(1, 5), st.integers(0, 2**32 - 1)


@given(sizes, sizes, st.sampled_from([0, 1, 60]), seeds)
def test_deposit_agrees_with_a_loop(height, width, count, seed):
    rng = np.random.default_rng(seed)
    grid, amounts = rng.normal(size=(height, width)), rng.normal(size=count)
    rows, columns = rng.integers(-2, height + 2, count), rng.integers(-2, width + 2, count)
    expected = grid.copy()
    for row, column, amount in zip(rows, columns, amounts, strict=True):
        if 0 <= row < height and 0 <= column < width:
            expected[row, column] += amount
    np.testing.assert_allclose(jax.jit(deposit)(grid, rows, columns, amounts), expected, atol=1e-5)


def test_deposit_broadcasts_a_patch_that_overhangs():
    result = deposit(jnp.zeros((2, 3), int), [[-1], [0]], [1, 2, 3], [[1, 2, 3], [4, 5, 6]])
    assert result.tolist() == [[0, 4, 5], [0, 0, 0]]
    assert jnp.issubdtype(result.dtype, jnp.integer)


def test_deposit_takes_empty_lists_and_narrow_indices():
    assert deposit([[1.0]], [], [], []).tolist() == [[1.0]]
    assert deposit(jnp.zeros((1, 300)), np.int8([0, 0]), np.int8([100, -1]), 1).nonzero()[1].tolist() == [100]


def test_only_amounts_that_land_have_a_gradient():
    weights = jnp.array([[1.0, 2.0], [3.0, 4.0]])

    def score(amounts):
        return (weights * deposit(jnp.zeros((2, 2)), [1, 1, -1, 0], [0, 0, 0, 2], amounts)).sum()

    assert jax.grad(score)(jnp.ones(4)).tolist() == [3, 3, 0, 0]


def test_deposit_maps_over_positions():
    grids = jax.vmap(deposit, (None, 0, 0, None))(jnp.zeros((1, 2)), jnp.array([0, -1]), jnp.array([1, 1]), 5)
    assert grids.tolist() == [[[0, 5]], [[0, 0]]]


@given(st.lists(sizes, min_size=1, max_size=3), st.floats(0, 0.5, allow_subnormal=False), seeds)
def test_diffuse_agrees_with_scipy(shape, rate, seed):
    grid = expected = np.random.default_rng(seed).normal(size=shape)
    for axis in range(grid.ndim):
        expected = scipy.ndimage.correlate1d(expected, [rate, 1 - 2 * rate, rate], axis, mode="nearest")
    np.testing.assert_allclose(jax.jit(diffuse)(grid, rate), expected, atol=1e-5)


def test_diffuse_makes_integers_floats_and_keeps_narrow_floats():
    assert diffuse(np.uint8([0, 200]), 0.25).tolist() == [50, 150]
    assert diffuse(jnp.ones(3, jnp.float16), 0.25).dtype == jnp.float16


def test_slope_in_the_rate_is_the_second_difference():
    slopes = jax.vmap(jax.jacrev(lambda rate: diffuse([1.0, 4.0, 9.0], rate)))(jnp.array([0.1, 0.3]))
    np.testing.assert_allclose(slopes, [[3, 2, -5], [3, 2, -5]])


@pytest.mark.parametrize(
    ("fn", "args", "error", "cause"),
    [
        (deposit, ([0, 0], [0], [0], 1), ValueError, "grid of shape"),
        (deposit, ([[0]], [0.5], [0], 1), TypeError, "integer rows"),
        (deposit, ([[0]], [0], [True], 1), TypeError, "integer columns"),
        (deposit, ([[0]], [0, 0], [0, 0, 0], 1), ValueError, "broadcast together"),
        (diffuse, (1.0, 0.1), ValueError, "at least one axis"),
        (diffuse, ([1.0, 2.0], [0.1, 0.2]), ValueError, "single rate"),
    ],
)
def test_bad_input_is_named(fn, args, error, cause):
    with pytest.raises(error, match=cause):
        fn(*args)
