import jax


def lookup_or(t, i, d):
    return jax.vmap(lambda k: jax.lax.cond((k >= 0) & (k < len(t)), lambda: t[k], lambda: d))(i)
