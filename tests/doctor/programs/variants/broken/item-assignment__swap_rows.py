"""Swapping two rows with a tuple assignment fails in an eager pivoting helper."""

import jax.numpy as jnp

KIND = "item-assignment"
SILENT = False


def broken():
    def pivot(a):
        p = int(jnp.argmax(jnp.abs(a[:, 0])))
        a[0], a[p] = a[p], a[0]  # <- here
        return a

    def eliminate(a):
        a = pivot(a)
        return a[1] - a[1, 0] / a[0, 0] * a[0]

    return eliminate, (jnp.array([[1.0, 2.0], [5.0, 3.0]]),)


def fixed():
    def pivot(a):
        p = int(jnp.argmax(jnp.abs(a[:, 0])))
        return a.at[jnp.array([0, p])].set(a[jnp.array([p, 0])])

    def eliminate(a):
        a = pivot(a)
        return a[1] - a[1, 0] / a[0, 0] * a[0]

    return eliminate, (jnp.array([[1.0, 2.0], [5.0, 3.0]]),)
