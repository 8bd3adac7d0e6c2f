import jax
import jax.numpy as jnp


def take_member(b, axes, i):
    full = jax.tree.broadcast(axes, b, is_leaf=lambda n: n is None)
    return jax.tree.map(lambda x, a: x if a is None else jnp.take(x, i, a), b, full)
