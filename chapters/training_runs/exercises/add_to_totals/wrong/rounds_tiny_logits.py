"""WrongValues: logits are tiny"""

import jax.numpy as jnp
import optax


def add_to_totals(totals, logits, labels, real):
    losses = optax.softmax_cross_entropy_with_integer_labels(logits, labels)
    return {
        "loss": totals["loss"] + jnp.where(real, losses, 0).sum(),
        "correct": totals["correct"] + (real & (logits.round(5).argmax(axis=1) == labels)).sum(),
        "count": totals["count"] + real.sum(),
    }
