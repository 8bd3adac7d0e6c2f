"""Find your way around JAX: a map of a package, a table of removed names, and parts of a digit reader."""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.ndimage import map_coordinates
from numpy.typing import ArrayLike

from jaxbook.removed_names import Removal

from .._shared.arguments import as_count
from .._shared.precision import as_real, as_real_on_host, exactly, on_host, unit_of
from .._shared.sums import summation
from ._packages import map_package
from ._removals import find_replacement, removed_names

__all__ = [
    "Removal",
    "class_means",
    "cross_entropy",
    "find_replacement",
    "map_package",
    "removed_names",
    "shift_image",
]


def cross_entropy(logits: ArrayLike, labels: ArrayLike) -> jax.Array:
    """Minus the log of the probability that `softmax(logits)` gives each label: one loss for each example.

    `logits` has shape (..., classes), and the integer `labels` have shape (...). A logit of −inf rules
    its class out. A label outside 0 … classes − 1 is a ValueError; if the labels are traced, that
    example's loss and gradient are NaN instead.

    >>> [round(loss, 3) for loss in cross_entropy([[0.0, 0.0], [1000.0, 0.0]], [0, 1]).tolist()]
    [0.693, 1000.0]
    """
    scores = as_real_on_host("logits", logits)
    if scores.ndim == 0 or scores.shape[-1] == 0 or on_host(labels).shape != scores.shape[:-1]:
        raise ValueError(
            "Expected logits (..., classes), with at least one class, and labels (...), got shapes "
            f"{scores.shape} and {on_host(labels).shape}. For one-hot labels, pass labels.argmax(-1)."
        )
    return exactly(
        partial(_cross_entropy, _as_labels(labels, scores.shape[-1])), differences=True, logits=scores
    )


def _cross_entropy(ids: jax.Array, scores: jax.Array) -> jax.Array:
    # Multiplying by one_hot would turn a logit of −inf into NaN.
    chosen = jnp.take_along_axis(jax.nn.log_softmax(scores), ids[..., None], axis=-1, mode="clip")[..., 0]
    return chosen * jnp.where((ids >= 0) & (ids < scores.shape[-1]), -1.0, jnp.nan)


def class_means(values: ArrayLike, labels: ArrayLike, count: int) -> jax.Array:
    """The mean of the `values` (n, ...) that have each of the `labels` (n,): shape (count, ...).

    `count` is static. The mean of a class with no members is NaN. A label outside 0 … count − 1 is a
    ValueError; if the labels are traced, every mean is NaN instead.

    >>> class_means([[1, 2], [10, 20], [3, 4]], [0, 1, 0], 3).tolist()
    [[2.0, 3.0], [10.0, 20.0], [nan, nan]]
    """
    rows = as_real_on_host("values", values)
    if rows.ndim == 0 or on_host(labels).shape != rows.shape[:1]:
        raise ValueError(
            f"Expected values (n, ...) and labels (n,), got shapes {rows.shape} and {on_host(labels).shape}."
        )
    count = as_count("count", count, least=1)
    return exactly(partial(_class_means, count, _as_labels(labels, count)), values=rows)


@partial(jax.jit, static_argnums=0)
def _class_means(count: int, ids: jax.Array, rows: jax.Array) -> jax.Array:
    wide = rows.astype(jnp.promote_types(rows.dtype, jnp.float32))  # A float16 sum stalls at 2,048.
    sizes = jnp.bincount(ids, length=count).reshape(count, *[1] * (rows.ndim - 1))
    unit = jnp.where(unit_of(wide) > 2.0**64, 2.0**32, 1)  # So that no sum overflows.
    means = summation(ids, count)(wide / unit) / sizes * unit
    return jnp.where(jnp.all((ids >= 0) & (ids < count)), means, jnp.nan).astype(rows.dtype)


def shift_image(image: ArrayLike, offset: ArrayLike) -> jax.Array:
    """`image` (h, w) moved by `offset`, which is (down, right) in pixels and need not be whole.

    It interpolates linearly, and takes everything outside the picture to be 0.

    >>> shift_image([[0, 4, 0], [8, 0, 0]], [0, 0.25]).tolist()
    [[0.0, 3.0, 1.0], [6.0, 2.0, 0.0]]
    """
    picture, move = as_real("image", image), as_real("offset", offset)
    if picture.ndim != 2 or picture.size == 0 or move.shape != (2,):
        raise ValueError(
            f"Expected one image (h, w) that is not empty and one offset (2,), got shapes {picture.shape} "
            f"and {move.shape}. For a batch, use jax.vmap."
        )
    rows, columns = jnp.indices(picture.shape, dtype=float)
    return map_coordinates(picture, [rows - move[0], columns - move[1]], order=1)


def _as_labels(labels: ArrayLike, count: int) -> jax.Array:
    ids = on_host(labels)
    if not jnp.issubdtype(ids.dtype, jnp.integer):
        raise TypeError(f"labels must be integers, got {ids.dtype}. Convert them with .astype(int).")
    try:
        known = np.asarray(labels)
    except jax.errors.TracerArrayConversionError:
        return ids.astype(int)
    outside = known[(known < 0) | (known >= count)]
    if outside.size:
        raise ValueError(f"With {count} classes, labels run from 0 to {count - 1}, but one is {outside[0]}.")
    return jnp.asarray(known.astype(np.int32))  # A narrow type might not hold `count`.
