"""LargeIntermediate: forward mode gives"""

import jax
from jax.flatten_util import ravel_pytree


def influences(loss, params, examples, query):
    gradient = lambda x: ravel_pytree(jax.grad(loss)(params, x))[0]
    return jax.vmap(gradient)(examples) @ gradient(query)
