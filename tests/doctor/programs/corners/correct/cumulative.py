import jax
import jax.numpy as jnp
from jax import jit


def fixed():
    def f(key, x):
        k1, k2, k3 = jax.random.split(key, 3)
        return (
            jax.random.gamma(k1, 2.0, (3,)),
            jax.random.poisson(k2, 20.0, (3,)),
            jax.random.permutation(k3, x),
            jnp.interp(9.0, x, x),
            jnp.searchsorted(x, 9.0),
            jnp.histogram(x, 3),
            jnp.unique(x, size=9),
            jnp.repeat(x, jnp.arange(4), total_repeat_length=9),
            jnp.median(x),
            jnp.bincount(jnp.arange(9), length=3),
        )

    return jit(f), (jax.random.key(0), jnp.arange(4.0))
