"""Sliding dot products, tuned for a CPU, where XLA's own convolution is slow for a single channel."""

from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from jax import lax

_MOST_FUSED = 32  # With more taps in one pass, the compiler stops using vector instructions.
_BLOCK = 64
_LAYOUTS: dict[str, Callable[[Any], Any]] = {
    "one": lambda fn: fn,
    "rows": jax.vmap,
    "pairs": lambda fn: jax.vmap(jax.vmap(fn, in_axes=(None, 0)), in_axes=(0, None)),
}


@partial(jax.jit, static_argnums=0)
def slide(layout: str, signals: jax.Array, kernels: jax.Array) -> jax.Array:
    """A kernel's dot product with each window of a signal: for "one" of each, by "rows" or all "pairs"."""
    dtype = jnp.result_type(signals, kernels, float)
    working = jnp.promote_types(dtype, jnp.float32)  # A long sum in half precision would stall.
    signals, kernels, batched = signals.astype(working), kernels.astype(working), _LAYOUTS[layout]
    if kernels.shape[-1] <= _MOST_FUSED:
        return batched(_shifted_copies)(signals, kernels).astype(dtype)
    # The matrices have zeros, which would spread a NaN beyond the windows that hold it.
    finite = jnp.isfinite(signals).all() & jnp.isfinite(kernels).all()
    return lax.cond(finite, batched(_matrix_products), batched(_tap_by_tap), signals, kernels).astype(dtype)


def _shifted_copies(signal: jax.Array, kernel: jax.Array) -> jax.Array:
    """The compiler fuses these into one pass over memory."""
    length = len(signal) - len(kernel) + 1
    first, *rest = (signal[tap : tap + length] * kernel[tap] for tap in range(len(kernel)))
    return sum(rest, first)


def _accumulate(count: int, term: Callable[[jax.Array], jax.Array], zeros: jax.Array) -> jax.Array:
    # Without `checkpoint`, `grad` would keep a copy of the signal for every term.
    return lax.fori_loop(0, count, jax.checkpoint(lambda i, total: total + term(i)), zeros)


def _tap_by_tap(signal: jax.Array, kernel: jax.Array) -> jax.Array:
    zeros = jnp.zeros(len(signal) - len(kernel) + 1, signal.dtype)
    return _accumulate(
        len(kernel), lambda i: lax.dynamic_slice_in_dim(signal, i, len(zeros)) * kernel[i], zeros
    )


def _matrix_products(signal: jax.Array, kernel: jax.Array) -> jax.Array:
    """Cut the signal into rows. Each adds to a row of the result its product with a Toeplitz matrix."""
    length = len(signal) - len(kernel) + 1
    rows, reach = -(-length // _BLOCK), -(-(len(kernel) - 1) // _BLOCK) + 1
    blocks = jnp.pad(signal, (0, (rows + reach - 1) * _BLOCK - len(signal))).reshape(-1, _BLOCK)
    padded = jnp.pad(kernel, (_BLOCK - 1, reach * _BLOCK - len(kernel)))
    diagonals = jnp.arange(_BLOCK)[:, None] - jnp.arange(_BLOCK) + _BLOCK - 1

    def term(i: jax.Array) -> jax.Array:
        matrix = lax.dynamic_slice_in_dim(padded, i * _BLOCK, 2 * _BLOCK - 1)[diagonals]
        # A GPU's default precision is below float32's.
        return jnp.matmul(lax.dynamic_slice_in_dim(blocks, i, rows), matrix, precision="highest")

    return _accumulate(reach, term, jnp.zeros((rows, _BLOCK), signal.dtype)).ravel()[:length]
