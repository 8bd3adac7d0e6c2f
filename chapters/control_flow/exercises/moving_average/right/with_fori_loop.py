import jax


def moving_average(xs, alpha):
    step = lambda t, ys: ys.at[t].set(alpha * xs[t] + (1 - alpha) * ys[t - 1])
    return jax.lax.fori_loop(1, len(xs), step, xs)
