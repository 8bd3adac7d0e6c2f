"""SequentialLoop: over = examples"""

import jax
from jax.flatten_util import ravel_pytree


def influences(loss, params, examples, query):
    gradient = lambda x: ravel_pytree(jax.grad(loss)(params, x))[0]
    return jax.lax.map(lambda x: gradient(x) @ gradient(query), examples)
