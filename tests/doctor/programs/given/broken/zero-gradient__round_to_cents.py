"""Rounding a price to cents in a helper zeroes the gradient of one parameter while the other looks fine."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/HIPS/autograd/issues/566"
KIND = "zero-gradient"
SILENT = True


def broken():
    def shelf_price(markup):
        return jnp.round(4.0 * (1 + markup), 2)  # <- here

    def profit(plan):
        price = shelf_price(plan["markup"])
        return (price - 4) * (50 - 5 * price + plan["ads"]) - plan["ads"] ** 2

    return jax.grad(profit), ({"markup": 0.3, "ads": 2.0},)


def fixed():
    def shelf_price(markup):
        return 4.0 * (1 + markup)

    def profit(plan):
        price = shelf_price(plan["markup"])
        return (price - 4) * (50 - 5 * price + plan["ads"]) - plan["ads"] ** 2

    return jax.grad(profit), ({"markup": 0.3, "ads": 2.0},)
