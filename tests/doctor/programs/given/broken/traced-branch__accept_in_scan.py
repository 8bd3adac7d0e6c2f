"""An accept-or-reject `if` two calls deep inside a scan raises a boolean conversion error."""

import jax.numpy as jnp
from jax import lax

SOURCE = "https://github.com/jax-ml/jax/issues/575"
KIND = "traced-branch"
SILENT = False


def broken():
    def keep_better(best, offer):
        if offer < best:  # <- here
            return offer
        return best

    def cheapest(offers):
        return lax.scan(lambda b, o: (keep_better(b, o), None), offers[0], offers)[0]

    return cheapest, (jnp.array([9.0, 4.0, 7.0]),)


def fixed():
    def keep_better(best, offer):
        return jnp.where(offer < best, offer, best)

    def cheapest(offers):
        return lax.scan(lambda b, o: (keep_better(b, o), None), offers[0], offers)[0]

    return cheapest, (jnp.array([9.0, 4.0, 7.0]),)
