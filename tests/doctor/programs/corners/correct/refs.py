import jax
import jax.numpy as jnp
from jax import jit, lax


def fixed():
    def f(x):
        r = jax.new_ref(x)
        r[0] = 2.0
        lax.fori_loop(0, 2, lambda i, _: r.__setitem__(i, 1.0), None)
        return r[...]

    return jit(f), (jnp.ones(2),)
