"""in_axes still lists three layers for a network of two."""

import jax
import jax.numpy as jnp

KIND = "vmap-axes"
SILENT = False


def broken():
    def forward(layers, x):
        return layers[1] @ jnp.tanh(layers[0] @ x)

    def ensemble(layers, x):
        members = jax.vmap(forward, in_axes=([0, None, None], None))  # <- here
        return members(layers, x).mean(0)

    return ensemble, ([jnp.ones((4, 3, 2)), jnp.ones((1, 3))], jnp.ones(2))


def fixed():
    def forward(layers, x):
        return layers[1] @ jnp.tanh(layers[0] @ x)

    def ensemble(layers, x):
        members = jax.vmap(forward, in_axes=([0, None], None))
        return members(layers, x).mean(0)

    return ensemble, ([jnp.ones((4, 3, 2)), jnp.ones((1, 3))], jnp.ones(2))
