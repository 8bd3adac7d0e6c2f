"""A helper fills a list and a dictionary that are created and used within one trace."""

import jax
import jax.numpy as jnp


def fixed():
    def layer(w, x, taps, stats):
        x = jnp.tanh(w @ x)
        taps.append(x)
        stats["layers"] += 1
        stats["energy"] += jnp.sum(x**2)
        return x

    @jax.jit
    def network(ws, x):
        taps, stats = [], {"layers": 0, "energy": 0.0}
        for w in ws:
            x = layer(w, x, taps, stats)
        return jnp.concatenate(taps), stats["energy"] / stats["layers"]

    return network, ([jnp.eye(2)] * 4, jnp.ones(2))
