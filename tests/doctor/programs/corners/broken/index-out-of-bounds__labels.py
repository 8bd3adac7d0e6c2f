import jax.numpy as jnp
import optax

SILENT = True
KIND = "index-out-of-bounds"


def broken():
    def f(item, y):
        return optax.softmax_cross_entropy_with_integer_labels(item, y).mean()  # <- here

    return f, (jnp.ones((2, 3)), jnp.array([1, 3]))
