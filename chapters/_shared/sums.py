"""Sums by label that do not drift, however many terms share a label.

`.at[].add` keeps one running total, and in float32 that is off by a percent after a million terms. So a
label's terms are first shared out among several totals, and then those are added up in the same way.
"""

from dataclasses import dataclass, field

import jax
import jax.numpy as jnp
import numpy as np

MOST_TERMS = 256


@jax.tree_util.register_dataclass
@dataclass(frozen=True, eq=False)
class Summation:
    """Adds values (n, ...) by label, to give (count, ...). It is linear, so it can be differentiated."""

    targets: tuple[jax.Array, ...]
    """For each round, the total that each term goes to."""
    counts: tuple[int, ...] = field(metadata={"static": True})

    def __call__(self, values: jax.Array) -> jax.Array:
        for targets, count in zip(self.targets, self.counts, strict=True):
            values = jax.ops.segment_sum(values, targets, count)
        return values


def summation(labels: jax.Array, count: int) -> Summation:
    """The sum for these labels (n,). One outside 0 … count − 1 is left out."""
    targets, counts, most = [], [], len(labels)
    while most > MOST_TERMS and count:
        shares = -(-jax.ops.segment_sum(jnp.ones_like(labels), labels, count) // MOST_TERMS)
        size = min(count, len(labels)) + len(labels) // MOST_TERMS
        # Scrambled, so that labels that repeat with a period still use all their totals.
        turns = (jnp.arange(len(labels), dtype=np.uint32) * np.uint32(2_654_435_761) >> 1).astype(
            labels.dtype
        )
        chosen = (jnp.cumsum(shares) - shares)[labels] + turns % jnp.maximum(shares[labels], 1)
        targets.append(jnp.where((labels >= 0) & (labels < count), chosen, size))
        counts.append(size)
        labels = jnp.repeat(jnp.arange(count, dtype=labels.dtype), shares, total_repeat_length=size)
        most = -(-most // MOST_TERMS)
    return Summation((*targets, labels), (*counts, count))
