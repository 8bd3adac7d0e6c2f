"""QR and triangular solves for a few columns, written out so that a batch of them compiles to a few loops.

Under `vmap`, LAPACK is called once for each tiny matrix, and that takes most of the time of a batch of fits.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax.scipy.linalg import solve_triangular

MOST_WRITTEN_OUT = 6


class Factors(NamedTuple):
    """A matrix A, as Q R."""

    r: Any
    """Upper triangular: `r[i][j]`."""
    project: Callable[[jax.Array], Any]
    """Gives Qᵀ b."""

    def solve(self, projected: Any) -> jax.Array:
        """R⁻¹ Qᵀ b: the x that brings A x closest to b."""
        if not isinstance(self.r, list):
            return solve_triangular(self.r, jnp.asarray(projected))
        found: dict[int, jax.Array] = {}
        for i in reversed(range(len(self.r))):
            found[i] = (projected[i] - sum(self.r[i][j] * x for j, x in found.items())) / self.r[i][i]
        return jnp.stack([found[i] for i in range(len(found))])


def nonzero(scales: jax.Array) -> jax.Array:
    """The scales, with 1 in place of 0."""
    return jnp.where(scales > 0, scales, 1)


def lengths(vectors: jax.Array) -> jax.Array:
    """The length along the last axis, even where its square would overflow or vanish."""
    largest = nonzero(jax.lax.stop_gradient(jnp.abs(vectors).max(axis=-1)))
    return largest * jnp.linalg.norm(vectors / largest[..., None], axis=-1)


def factorise(columns: Any, passes: int = 1) -> Factors:
    """The factors of the matrix that has these columns, each of a length whose square is in range.

    A few columns go by modified Gram–Schmidt. A second pass shows a dependent column to within rounding.
    """
    if len(columns) > MOST_WRITTEN_OUT:
        q, r = jnp.linalg.qr(jnp.asarray(columns).T)
        return Factors(r, lambda b: b @ q)
    basis: list[tuple[jax.Array, jax.Array]] = []  # Dividing each vector by its length would cost a pass.
    transposed = []
    for rest in columns:
        parts: list[Any] = [0] * len(basis)
        for i, (direction, length) in list(enumerate(basis)) * passes:
            part = jnp.sum(direction * rest) / length
            parts[i], rest = parts[i] + part, rest - part / length * direction
        length = jnp.sqrt(jnp.sum(rest * rest))
        basis.append((rest, nonzero(length)))
        transposed.append([*parts, length, *[jnp.zeros_like(length)] * (len(columns) - len(basis))])
    rows = [list(row) for row in zip(*transposed, strict=True)]
    return Factors(rows, lambda b: [jnp.sum(direction * b) / length for direction, length in basis])
