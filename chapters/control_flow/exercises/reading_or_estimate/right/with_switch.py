import jax


def reading_or_estimate(r, e, h):
    return jax.lax.switch((r != r).astype(int), [lambda: r, lambda: e(h)])
