"""Sliding dot products: for one signal, for a batch, and for every signal with every kernel."""

from functools import partial
from typing import Any

import jax
from numpy.typing import ArrayLike

from .._shared.precision import exactly, on_host
from ._sliding import slide

__all__ = ["batched_convolve", "convolve", "convolve_all_pairs"]


def convolve(inputs: ArrayLike, weights: ArrayLike) -> jax.Array:
    """The dot product of `weights` (k,) with each window of `inputs` (n,): n − k + 1 floats.

    As in neural networks, and unlike `np.convolve`, the kernel is not flipped.

    >>> convolve([0, 1, 2, 3, 4], [2.0, 3.0, 4.0]).tolist()
    [11.0, 20.0, 29.0]
    """
    signal, kernel = on_host(inputs), on_host(weights)
    if signal.ndim != 1 or kernel.ndim != 1:
        raise ValueError(
            f"Expected one signal (n,) and one kernel (k,), got shapes {signal.shape} and {kernel.shape}. "
            "For a batch, use batched_convolve."
        )
    return _slide("one", signal, kernel)


def batched_convolve(inputs: ArrayLike, weights: ArrayLike) -> jax.Array:
    """Each of `inputs` (b, n) convolved with its own row of `weights` (b, k): shape (b, n − k + 1).

    >>> batched_convolve([[0, 1, 2, 3], [4, 5, 6, 7]], [[1, 1], [1, -1]]).tolist()
    [[1.0, 3.0, 5.0], [-1.0, -1.0, -1.0]]
    """
    signals, kernels = _as_rows(inputs, weights)
    if len(signals) != len(kernels):
        raise ValueError(
            f"Expected one kernel for each signal, got shapes {signals.shape} and {kernels.shape}. "
            "To try every kernel on every signal, use convolve_all_pairs."
        )
    return _slide("rows", signals, kernels)


def convolve_all_pairs(inputs: ArrayLike, weights: ArrayLike) -> jax.Array:
    """Each of `inputs` (b, n) convolved with each of `weights` (m, k): shape (b, m, n − k + 1).

    >>> convolve_all_pairs([[0, 1, 2, 3]], [[1, 1], [1, -1]]).tolist()
    [[[1.0, 3.0, 5.0], [-1.0, -1.0, -1.0]]]
    """
    return _slide("pairs", *_as_rows(inputs, weights))


def _slide(layout: str, signals: Any, kernels: Any) -> jax.Array:
    if not 1 <= kernels.shape[-1] <= signals.shape[-1]:
        raise ValueError(
            f"The kernel has length {kernels.shape[-1]} and the signal {signals.shape[-1]}. "
            "The kernel must not be empty or longer than the signal."
        )
    return exactly(partial(slide, layout), differences=True, inputs=signals, weights=kernels)


def _as_rows(inputs: ArrayLike, weights: ArrayLike) -> tuple[Any, Any]:
    signals, kernels = on_host(inputs), on_host(weights)
    if signals.ndim != 2 or kernels.ndim != 2:
        raise ValueError(
            "Expected signals and kernels as the rows of two matrices, "
            f"got shapes {signals.shape} and {kernels.shape}. Add an axis to a single one with [None]."
        )
    return signals, kernels
