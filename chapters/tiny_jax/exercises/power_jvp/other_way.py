"""Build it from primitives that have rules already, and let the engine join them."""

from jaxbook.chapters import tiny_jax as tiny


def power_jvp(x, y, dx, dy):
    return tiny.jvp(lambda x, y: tiny.exp(y * tiny.log(x)), (x, y), (dx, dy))
