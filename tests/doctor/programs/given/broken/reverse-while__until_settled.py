"""An iterate-until-settled loop runs forwards but cannot be differentiated."""

import jax
import jax.numpy as jnp
from jax import lax

SOURCE = "https://github.com/keras-team/keras/issues/18957"
KIND = "reverse-while"
SILENT = False


def broken():
    def market_price(tax):
        def adjust(p):
            return 0.5 * p + 1 + tax

        return lax.while_loop(lambda p: jnp.abs(adjust(p) - p) > 1e-4, adjust, 0.0)  # <- here

    return jax.grad(market_price), (0.2,)


def fixed():
    def market_price(tax):
        return lax.scan(lambda p, _: (0.5 * p + 1 + tax, None), 0.0, length=20)[0]

    return jax.grad(market_price), (0.2,)
