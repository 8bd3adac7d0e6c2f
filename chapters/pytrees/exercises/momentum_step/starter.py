import jax


def momentum_step(params, velocity, gradient, rate):
    def update(p, v, g):
        v = 0.9 * v + g
        return p - rate * v, v

    return jax.tree.map(update, params, velocity, gradient)
