"""A class defines __eq__ and so loses its hash."""

import jax
import jax.numpy as jnp

KIND = "unhashable-static"
SILENT = False


def broken():
    class Mesh:
        def __init__(self, cells):
            self.cells = cells

        def __eq__(self, other):
            return self.cells == other.cells

    widths = jax.jit(lambda length, mesh: jnp.full(mesh.cells, length / mesh.cells), static_argnums=1)

    def run(length):
        mesh = Mesh(4)
        return widths(length, mesh)  # <- here

    return run, (2.0,)


def fixed():
    class Mesh:
        def __init__(self, cells):
            self.cells = cells

        def __eq__(self, other):
            return self.cells == other.cells

        def __hash__(self):
            return hash(self.cells)

    widths = jax.jit(lambda length, mesh: jnp.full(mesh.cells, length / mesh.cells), static_argnums=1)

    def run(length):
        mesh = Mesh(4)
        return widths(length, mesh)

    return run, (2.0,)
