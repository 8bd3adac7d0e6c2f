"""A Python loop over three layers under jit is the idiomatic way to write a small network."""

import jax
import jax.numpy as jnp


def fixed():
    @jax.jit
    def network(layers, x):
        outputs = []
        for w in layers:
            x = jnp.tanh(w @ x)
            outputs.append(x)
        return jnp.stack(outputs)

    return network, ([jnp.eye(2)] * 3, jnp.ones(2))
