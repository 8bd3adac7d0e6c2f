import jax
import jax.numpy as jnp


@jax.jit(static_argnames="count")
def sample_times(duration, count):
    return jnp.arange(count) * (duration / (count - 1))
