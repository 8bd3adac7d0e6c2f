"""One root key is folded with a different step and layer for every draw."""

import jax


def fixed():
    @jax.jit
    def noise(key, step):
        key = jax.random.fold_in(key, step)
        return [jax.random.normal(jax.random.fold_in(key, layer), (2,)) for layer in range(3)]

    return lambda key: [noise(key, step) for step in range(6)], (jax.random.PRNGKey(0),)
