import jax


def keep_best(step, score, params, batches):
    def advance(i, carry):
        latest = step(carry[0], batches[i])
        return latest, jax.lax.cond(score(latest) < score(carry[1]), lambda: latest, lambda: carry[1])

    return jax.lax.fori_loop(0, len(batches), advance, (params, params))[1]
