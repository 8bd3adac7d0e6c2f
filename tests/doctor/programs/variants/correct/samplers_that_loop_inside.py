"""Samplers that split and loop internally each get a key of their own."""

import jax


def fixed():
    def sample(key):
        a, b, c = jax.random.split(key, 3)
        rates = jax.random.gamma(a, 2.0, (3,))
        return jax.random.poisson(b, rates), jax.random.choice(c, 6, (3,), replace=False)

    return jax.jit(sample), (jax.random.key(4),)
