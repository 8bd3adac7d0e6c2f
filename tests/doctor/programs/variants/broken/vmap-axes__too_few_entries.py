"""A third argument was added to a function but not to its in_axes."""

import jax
import jax.numpy as jnp

KIND = "vmap-axes"
SILENT = False


def broken():
    def dense(w, b, x):
        return w @ x + b

    @jax.jit
    def forward(w, b, xs):
        return jax.vmap(dense, in_axes=(None, 0))(w, b, xs)  # <- here

    return forward, (jnp.eye(2), jnp.zeros(2), jnp.ones((5, 2)))


def fixed():
    def dense(w, b, x):
        return w @ x + b

    @jax.jit
    def forward(w, b, xs):
        return jax.vmap(dense, in_axes=(None, None, 0))(w, b, xs)

    return forward, (jnp.eye(2), jnp.zeros(2), jnp.ones((5, 2)))
