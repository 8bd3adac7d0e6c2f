import jax


def cool_for(start, outsides, count, rate):
    def step(i, inside):
        return inside + rate * (outsides[i] - inside)

    return jax.lax.fori_loop(0, count, step, start)
