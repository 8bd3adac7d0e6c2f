"""Monte Carlo estimates with their standard errors, and a key for each leaf of a pytree."""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp

from .._shared.arguments import as_count, require_one_key
from .._shared.precision import unit_of

__all__ = ["Estimate", "monte_carlo", "split_like"]


class Estimate(NamedTuple):
    """A mean over random trials, and its standard error. Both have the structure of one trial's result.

    >>> mean, standard_error = Estimate(0.25, 0.01)
    >>> mean - 2 * standard_error, mean + 2 * standard_error
    (0.23, 0.27)
    """

    mean: Any
    standard_error: Any


def monte_carlo(
    simulate: Callable[[jax.Array], Any], key: jax.Array, n: int, *, batch_size: int = 10_000
) -> Estimate:
    """The mean of `simulate(key)` over `n` independent keys, with its standard error, in bounded memory.

    `simulate` returns a number, an array or a pytree of them; the mean of a boolean is a probability.
    Only `batch_size` trials are held at once, under `grad` too. Trial i gets `fold_in(key, i)`, so
    `batch_size` changes only the rounding, and a larger `n` extends a smaller one. Do not use `key`
    again. Under `jit`, `n` and `batch_size` are static. Outside `jit`, every call compiles its loop
    afresh.

    >>> chance = monte_carlo(lambda key: jax.random.uniform(key) < 0.25, jax.random.key(0), 30_000)
    >>> print(f"{chance.mean:.2f} ± {chance.standard_error:.4f}")
    0.25 ± 0.0025
    """
    require_one_key(key)
    n, batch_size = as_count("n", n, least=2), as_count("batch_size", batch_size, least=1)
    if n >= 2**31:
        raise ValueError(f"n must be below 2**31, got {n}.")
    size = min(batch_size, n)
    outline, structure = jax.tree.flatten(jax.eval_shape(simulate, key))
    for leaf in outline:
        if jax.dtypes.issubdtype(leaf.dtype, jax.dtypes.prng_key) or jnp.issubdtype(
            leaf.dtype, jnp.complexfloating
        ):
            raise TypeError(f"`simulate` must return real numbers or booleans, got dtype {leaf.dtype}.")

    @jax.checkpoint  # Otherwise `grad` would keep every batch's intermediate values.
    def add_batch(moments: list[Any], done: jax.Array) -> tuple[list[Any], None]:
        count = jnp.minimum(size, n - done)
        # A short last batch repeats its last trial, so that `simulate` is compiled for one size only.
        trials = done + jnp.minimum(jnp.arange(size), count - 1)
        results = jax.vmap(lambda trial: simulate(jax.random.fold_in(key, trial)))(trials)
        pairs = zip(moments, jax.tree.leaves(results), strict=True)
        return [_merge(each, done, batch, count) for each, batch in pairs], None

    zeros = [jnp.zeros(leaf.shape, jnp.result_type(float)) for leaf in outline]
    moments, _ = jax.lax.scan(
        add_batch, [_Moments(zero, zero, zero, zero, zero + 1) for zero in zeros], jnp.arange(0, n, size)
    )
    means = [each.unit * each.mean for each in moments]
    errors = [each.unit * _root(each.squares / (n - 1) / n) for each in moments]
    return Estimate(jax.tree.unflatten(structure, means), jax.tree.unflatten(structure, errors))


def split_like(key: jax.Array, tree: Any) -> Any:
    """A pytree with the structure of `tree`, and an independent key in place of each leaf.

    The keys go to the leaves by position, so adding a leaf can change the keys of the others.

    >>> params = {"w": jnp.zeros((2, 3)), "b": jnp.zeros(3)}
    >>> keys = split_like(jax.random.key(0), params)
    >>> noise = jax.tree.map(lambda key, leaf: jax.random.normal(key, leaf.shape), keys, params)
    >>> jax.tree.map(jnp.shape, noise)
    {'b': (3,), 'w': (2, 3)}
    """
    require_one_key(key)
    leaves, structure = jax.tree.flatten(tree)
    return jax.tree.unflatten(structure, list(jax.random.split(key, len(leaves))))


class _Moments(NamedTuple):
    """A mean and summed squared deviations, in `unit`s, each with what rounding has left out of it."""

    mean: jax.Array
    mean_rest: jax.Array
    squares: jax.Array
    squares_rest: jax.Array
    unit: jax.Array


def _merge(moments: _Moments, done: jax.Array, batch: jax.Array, count: jax.Array) -> _Moments:
    """The moments of `done` trials, joined with the first `count` of `batch`.

    Summing raw squares instead would lose a small spread around a large mean.
    """
    real = (jnp.arange(len(batch)) < count).reshape(-1, *[1] * moments.mean.ndim)
    batch, done, count = (x.astype(moments.mean.dtype) for x in (batch, done, count))
    batch = jnp.where(real, batch, 0)
    # In this unit nothing is above 1, and a spread that the dtype can show has a square that it can hold.
    unit = jnp.where((batch != 0).any(axis=0), unit_of(batch, axis=0), moments.unit)
    only_zeros = (moments.mean == 0) & (moments.squares == 0)
    unit = jnp.where(only_zeros, unit, jnp.maximum(unit, moments.unit))
    batch, shrink = batch / unit, jnp.where(only_zeros, 1, moments.unit / unit)
    mean = moments.mean * shrink
    batch_mean = batch.sum(axis=0) / count
    batch_squares = jnp.sum(jnp.where(real, batch - batch_mean, 0) ** 2, axis=0)
    shift, weight = batch_mean - mean, count / (done + count)
    # An infinite mean would otherwise be subtracted from itself, and become NaN.
    move = jnp.where(jnp.isinf(mean), batch_mean, shift * weight)
    more = batch_squares + shift * done * weight * shift
    return _Moments(
        *_add(mean, moments.mean_rest * shrink, move),
        *_add(moments.squares * shrink**2, moments.squares_rest * shrink**2, more),
        unit,
    )


def _add(total: jax.Array, rest: jax.Array, term: jax.Array) -> tuple[jax.Array, jax.Array]:
    """Kahan's sum. Without it, the small terms from many small batches would be rounded away."""
    term = term + rest
    after = total + term
    return after, jax.lax.stop_gradient(jnp.where(jnp.isfinite(after), term - (after - total), 0))


def _root(x: jax.Array) -> jax.Array:
    """√x, with slope 0 at 0. An infinite slope would put NaN in the gradient of every other result."""
    return jnp.where(x == 0, 0, jnp.sqrt(jnp.where(x == 0, 1, x)))
