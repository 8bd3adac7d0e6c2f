"""A pullback is taken through a cond whose branch halves a vector until it is small."""

import jax
import jax.numpy as jnp
from jax import lax
from jax.lax import cond, while_loop

KIND = "reverse-while"
SILENT = False


def broken():
    def shrink(v):
        return while_loop(lambda v: jnp.abs(v).max() > 1, lambda v: v / 2, v)  # <- here

    def pull(v):
        out, back = jax.vjp(lambda v: cond(v[0] > 0, shrink, jnp.negative, v), v)
        return back(jnp.ones_like(out))

    return pull, (jnp.array([5.0, 2.0]),)


def fixed():
    def shrink(v):
        return lax.fori_loop(0, 8, lambda _, v: jnp.where(jnp.abs(v).max() > 1, v / 2, v), v)

    def pull(v):
        out, back = jax.vjp(lambda v: cond(v[0] > 0, shrink, jnp.negative, v), v)
        return back(jnp.ones_like(out))

    return pull, (jnp.array([5.0, 2.0]),)
