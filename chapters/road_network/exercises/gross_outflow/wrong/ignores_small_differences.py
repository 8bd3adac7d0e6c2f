"""WrongValues: very small"""

import jax.numpy as jnp


def gross_outflow(edges, conductances, levels):
    a, b = edges.T
    drops = levels[a] - levels[b]
    flows = jnp.where(jnp.isclose(levels[a], levels[b], atol=1e-6), 0, conductances * abs(drops))
    return jnp.zeros_like(levels).at[jnp.where(drops > 0, a, b)].add(flows)
