"""WrongValues: chain rule"""

import jax
import jax.numpy as jnp


@jax.custom_vjp
def safe_norm(x):
    return jnp.linalg.norm(x)


def forward(x):
    norm = jnp.linalg.norm(x)
    return norm, x / jnp.where(norm > 0, norm, 1)


safe_norm.defvjp(forward, lambda direction, cotangent: (direction,))
