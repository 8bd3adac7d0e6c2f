"""Wrapping a fresh grad in jit on every step compiles on every step."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/jax-ml/jax/issues/2515"
KIND = "recompilation"
SILENT = True


def broken():
    def fuel(speed):
        return (speed - 80) ** 2 / 100

    def slope(speed):
        return jax.jit(jax.grad(fuel))(speed)  # <- here

    def best_speed(speed):
        for _ in range(8):
            speed = speed - 20 * slope(speed)
        return speed

    return best_speed, (jnp.float32(50),)


def fixed():
    def fuel(speed):
        return (speed - 80) ** 2 / 100

    slope = jax.jit(jax.grad(fuel))

    def best_speed(speed):
        for _ in range(8):
            speed = speed - 20 * slope(speed)
        return speed

    return best_speed, (jnp.float32(50),)
