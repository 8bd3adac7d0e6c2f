import jax
import jax.numpy as jnp


def safe_norm(x):
    largest = jax.lax.stop_gradient(jnp.abs(x).max())
    scaled = jnp.where(largest > 0, x / jnp.where(largest > 0, largest, 1), 1)
    return largest * jnp.linalg.norm(scaled)
