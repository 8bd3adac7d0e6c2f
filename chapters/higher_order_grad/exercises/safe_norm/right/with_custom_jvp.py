import jax
import jax.numpy as jnp


@jax.custom_jvp
def safe_norm(x):
    return jnp.linalg.norm(x)


@safe_norm.defjvp
def rule(primals, tangents):
    norm = safe_norm(primals[0])
    return norm, (primals[0] / jnp.where(norm > 0, norm, 1)) @ tangents[0]
