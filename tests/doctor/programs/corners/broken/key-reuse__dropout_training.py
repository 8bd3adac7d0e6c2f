import jax
import jax.numpy as jnp
from jax import grad, jit

SILENT = True
KIND = "key-reuse"


def broken():
    def loss(w, key, x):
        return jnp.sum((w * x * jax.random.bernoulli(key, 0.5, x.shape)) ** 2)  # <- here

    @jit
    def step(w, key, x):
        return w - 0.1 * grad(loss)(w, key, x)

    def f(w, key):
        for _i in range(4):
            w = step(w, key, jnp.ones(4))
        return w

    return f, (1.0, jax.random.key(0))
