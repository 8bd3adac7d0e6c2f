"""WrongValues: returned = 5.0
wanted = 3.0
"""

import jax
import jax.numpy as jnp


def perceptron_step(p, x, label):
    guess = jnp.argmax(p["W"] @ x + p["b"])
    s = jnp.zeros_like(p["b"]).at[label].add(1).at[guess].add(-1)
    return jax.tree.map(
        lambda old, d: jnp.where(guess == label, old, (old + d).clip(-3, 3)),
        p,
        {"W": jnp.outer(s, x), "b": s},
    )
