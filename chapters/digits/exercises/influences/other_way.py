"""Give each example a weight in the training loss, and differentiate with respect to the weights."""

import jax
import jax.numpy as jnp


def influences(loss, params, examples, query):
    direction = jax.tree.leaves(jax.grad(loss)(params, query))

    def overlap(weights):
        gradient = jax.grad(lambda p: weights @ jax.vmap(loss, (None, 0))(p, examples))(params)
        return sum(jnp.vdot(a, b) for a, b in zip(jax.tree.leaves(gradient), direction))

    return jax.grad(overlap)(jnp.ones(len(examples)))
