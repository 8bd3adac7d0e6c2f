"""WrongValues: mean loss"""

import jax.numpy as jnp
import optax


def add_to_totals(totals, logits, labels, real):
    losses = optax.softmax_cross_entropy_with_integer_labels(logits, labels)
    return {
        "loss": totals["loss"] + jnp.where(real, losses, 0).sum() / jnp.maximum(real.sum(), 1),
        "correct": totals["correct"] + (real & (logits.argmax(axis=1) == labels)).sum(),
        "count": totals["count"] + real.sum(),
    }
