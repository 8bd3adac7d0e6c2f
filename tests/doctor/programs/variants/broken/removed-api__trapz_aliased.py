"""An integral uses trapz, which is now called trapezoid."""

import jax
from jax import numpy as xp

KIND = "removed-api"
SILENT = False


def broken():
    def exposure(rate, t):
        return xp.trapz(xp.exp(-rate * t), t)  # <- here

    return jax.grad(exposure), (0.5, xp.linspace(0, 2, 5))


def fixed():
    def exposure(rate, t):
        return xp.trapezoid(xp.exp(-rate * t), t)

    return jax.grad(exposure), (0.5, xp.linspace(0, 2, 5))
