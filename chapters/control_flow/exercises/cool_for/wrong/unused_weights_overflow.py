"""NotFinite: still reaches the gradient"""

import jax.numpy as jnp


def cool_for(start, outsides, count, rate):
    steps = jnp.arange(len(outsides))
    weights = jnp.where(steps < count, rate * (1 - rate) ** (count - 1.0 - steps), 0)
    return (1 - rate) ** (1.0 * count) * start + weights @ jnp.where(steps < count, outsides, 0)
