"""An ordinary Adam loop shuffles with NumPy, has a short last batch, and prints and times outside jit."""

import time

import jax
import jax.numpy as jnp
import numpy as np
import optax


def fixed():
    tx = optax.adam(0.05)

    @jax.jit
    def step(params, state, x, y):
        loss, g = jax.value_and_grad(lambda p: jnp.mean((x @ p["w"] + p["b"] - y) ** 2))(params)
        updates, state = tx.update(g, state, params)
        return optax.apply_updates(params, updates), state, loss

    def train(x, y):
        rng, started = np.random.default_rng(0), time.perf_counter()
        params = {"w": jnp.zeros(2), "b": jnp.zeros(())}
        state = tx.init(params)
        for epoch in range(20):
            order = rng.permutation(len(x))
            for i in range(0, len(x), 8):
                params, state, loss = step(params, state, x[order[i : i + 8]], y[order[i : i + 8]])
            if epoch % 10 == 0:
                print(epoch, float(loss), time.perf_counter() - started)
        return params

    x = np.random.default_rng(1).normal(size=(20, 2))
    return train, (x, x @ np.array([1.0, -2.0]) + 0.5)
