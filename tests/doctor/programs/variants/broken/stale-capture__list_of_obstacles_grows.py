"""A list that a jitted function closed over gets a new entry."""

import jax
import jax.numpy as jnp

KIND = "stale-capture"
SILENT = True


def broken():
    def plan(point):
        obstacles = [1.0]

        @jax.jit
        def clearance(point):
            return jnp.min(jnp.abs(jnp.array(obstacles) - point))  # <- here

        before = clearance(point)
        obstacles.append(4.5)
        return before, clearance(point)

    return plan, (jnp.float32(5),)


def fixed():
    def plan(point):
        obstacles = [1.0]

        @jax.jit
        def clearance(point, obstacles):
            return jnp.min(jnp.abs(jnp.array(obstacles) - point))

        before = clearance(point, obstacles)
        obstacles.append(4.5)
        return before, clearance(point, obstacles)

    return plan, (jnp.float32(5),)
