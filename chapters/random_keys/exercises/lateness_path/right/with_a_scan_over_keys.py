import jax
from jax import random as r


def lateness_path(key, shares):
    def step(late, inputs):
        share, k = inputs
        return (share * late + r.normal(k),) * 2

    return jax.lax.scan(step, 0.0, (shares, r.split(key, len(shares))))[1]
