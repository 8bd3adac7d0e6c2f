"""Sharing a key along a row makes the luck of that trial cancel in the subtraction. Different keys down the
rows make the n differences independent, which the standard error assumes.
"""

import jax


def compare_plans(simulate, key, plans, n):
    all_plans = jax.vmap(simulate, in_axes=(None, 0))
    outcomes = jax.vmap(all_plans, in_axes=(0, None))(jax.random.split(key, n), plans)
    differences = outcomes - outcomes[:, :1]
    return differences.mean(axis=0), differences.std(axis=0, ddof=1) / n**0.5
