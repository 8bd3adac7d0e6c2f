import jax.numpy as jnp


def cool_for(start, outsides, count, rate):
    steps = jnp.arange(len(outsides))
    weights = rate * (1 - rate) ** jnp.maximum(count - 1.0 - steps, 0)
    return (1 - rate) ** (1.0 * count) * start + weights @ jnp.where(steps < count, outsides, 0)
