"""An augmented assignment to part of an array attribute raises inside a method."""

import jax.numpy as jnp

SOURCE = "https://github.com/google/objax/issues/59"
KIND = "item-assignment"
SILENT = False


def broken():
    class Warehouse:
        def __init__(self):
            self.stock = jnp.zeros(6)

        def restock(self, amount):
            self.stock[1:3] += amount  # <- here
            return self.stock

    return Warehouse().restock, (5.0,)


def fixed():
    class Warehouse:
        def __init__(self):
            self.stock = jnp.zeros(6)

        def restock(self, amount):
            self.stock = self.stock.at[1:3].add(amount)
            return self.stock

    return Warehouse().restock, (5.0,)
