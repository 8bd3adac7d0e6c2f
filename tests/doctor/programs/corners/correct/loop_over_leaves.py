import jax
import jax.numpy as jnp
from jax import jit


def fixed():
    def f(p, g):
        return jax.tree.map(lambda a, b: a - 0.1 * b, p, g), sum(jnp.sum(x**2) for x in p.values())

    p = {f"l{i}": jnp.ones(2) for i in range(60)}
    return jit(f), (p, p)
