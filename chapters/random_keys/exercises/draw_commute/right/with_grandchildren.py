from jax import random as r


def draw_commute(key):
    k = r.split(key, 4)
    return (
        12 + 2 * r.normal(k[3]),
        10 * r.uniform(k[0]),
        20 + 5 * r.exponential(r.fold_in(k[2], 7)),
        r.bernoulli(r.split(k[1])[1], 0.3),
    )
