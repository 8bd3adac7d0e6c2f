"""Write what one example adds, as a dict like `totals`. Then one `tree.map` serves any number of metrics."""

import jax
import jax.numpy as jnp


def add_to_totals(totals, logits, labels, real):
    def measure(row, label):
        return {"loss": -jax.nn.log_softmax(row)[label], "correct": row.argmax() == label, "count": 1}

    each = jax.vmap(measure)(logits, labels)
    return jax.tree.map(lambda total, values: total + jnp.sum(values, where=real), totals, each)
