"""`jit` accepts a dict of numbers as an argument, and traces each. Chapter 5 explains how."""

import jax


def follow_profile(model, profile):
    fast = jax.jit(lambda km, profile: model(km, profile["kg"]))
    return lambda km: fast(km, profile)
