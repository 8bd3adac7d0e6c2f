"""Conjugate gradients loop until they converge but can be differentiated in reverse."""

import jax
import jax.numpy as jnp
from jax.scipy.sparse.linalg import cg


def fixed():
    def compliance(stiffness, load):
        u, _ = cg(lambda u: stiffness * u + 0.2 * (jnp.roll(u, 1) + jnp.roll(u, -1)), load)
        return load @ u

    return jax.jit(jax.grad(compliance)), (jnp.array([2.0, 3.0, 4.0, 5.0]), jnp.ones(4))
