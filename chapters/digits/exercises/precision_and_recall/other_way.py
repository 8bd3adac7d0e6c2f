"""Write it for one class, as two masked means, and map that over the classes."""

import jax
import jax.numpy as jnp


def precision_and_recall(labels, guesses, count):
    def shares(c):
        right = labels == guesses
        return jnp.mean(right, where=guesses == c), jnp.mean(right, where=labels == c)

    return jax.tree.map(jnp.nan_to_num, jax.vmap(shares)(jnp.arange(count)))
