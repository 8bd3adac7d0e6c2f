"""BrokenRule: every plan on the same keys"""

import jax
from jax import random as r


def compare_plans(f, key, plans, n):
    gap = lambda k, plan: f(k, plan) - f(k, plans[0])
    d = jax.vmap(jax.vmap(gap), (0, None))(r.split(key, (n, len(plans))), plans)
    return d.mean(0), d.std(0, ddof=1) / n**0.5
