import jax
import jax.numpy as jnp


def add_to_totals(totals, logits, labels, real):
    logits = jnp.where(real[:, None], logits, 0)
    targets = jax.nn.one_hot(jnp.where(real, labels, -1), logits.shape[1])
    return {
        "loss": totals["loss"] - (targets * jax.nn.log_softmax(logits)).sum(),
        "correct": totals["correct"] + jnp.count_nonzero(logits.argmax(1) == jnp.where(real, labels, -1)),
        "count": totals["count"] + jnp.count_nonzero(real),
    }
