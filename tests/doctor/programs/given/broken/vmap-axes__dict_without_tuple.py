"""A dictionary of axes is refused because it is not wrapped in a tuple of arguments."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/jax-ml/jax/issues/18548"
KIND = "vmap-axes"
SILENT = False


def broken():
    def momentum(cart):
        return cart["mass"] * cart["speed"]

    def all_momenta(carts):
        return jax.vmap(momentum, in_axes={"mass": None, "speed": 0})(carts)  # <- here

    return all_momenta, ({"mass": 2.0, "speed": jnp.arange(3.0)},)


def fixed():
    def momentum(cart):
        return cart["mass"] * cart["speed"]

    def all_momenta(carts):
        return jax.vmap(momentum, in_axes=({"mass": None, "speed": 0},))(carts)

    return all_momenta, ({"mass": 2.0, "speed": jnp.arange(3.0)},)
