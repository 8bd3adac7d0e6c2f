import jax
import jax.numpy as jnp


def boiler_outputs(m, t):
    return 3 * ((m == 0) & (t < 5)) + jnp.where(m == 1, jax.nn.relu(20 - t), 0) + 8 * (m == 2)
