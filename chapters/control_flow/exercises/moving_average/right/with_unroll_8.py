import jax


def moving_average(xs, alpha):
    def step(y, x):
        new = alpha * x + (1 - alpha) * y
        return new, new

    return jax.lax.scan(step, xs[0], xs, unroll=8)[1]
