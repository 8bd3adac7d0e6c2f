import jax
import jax.numpy as jnp
import optax


def fixed():
    def gradient_norm(grads):
        return jax.jit(optax.tree.norm)(grads)

    return gradient_norm, ([jnp.ones(size) for size in range(2, 32)],)
