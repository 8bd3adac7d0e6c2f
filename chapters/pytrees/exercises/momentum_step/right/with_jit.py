import jax


@jax.jit
def momentum_step(p, v, g, r):
    pairs = jax.tree.map(lambda p, v, g: (p - r * (0.9 * v + g), 0.9 * v + g), p, v, g)
    return tuple(jax.tree.map(lambda _, pair: pair[i], p, pairs) for i in (0, 1))
