"""WrongValues: overshoots"""

import jax
import jax.numpy as jnp


def pinned_misfits(residuals, params, index, values):
    others = jnp.arange(len(params) - 1)
    others = others + (others >= index)

    def misfit(p):
        return jnp.sum(residuals(p) ** 2)

    def one(value):
        p = jnp.asarray(params).at[index].set(value)
        for _ in range(3):
            d = jnp.linalg.lstsq(jax.jacfwd(residuals)(p)[:, others], -residuals(p))[0]
            new = p.at[others].add(d)
            p = jnp.where(misfit(new) <= misfit(p), new, p)
        return misfit(p)

    return jax.vmap(one)(values)
