import jax


def count_votes(v, n):
    return jax.nn.one_hot(v, n).sum(axis=0)
