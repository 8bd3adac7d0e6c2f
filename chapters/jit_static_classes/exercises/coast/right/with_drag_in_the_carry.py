import jax


def slow_down(_, state):
    v, drag = state
    return v - 0.01 * drag * v**2, drag


def coast(speeds, drag):
    return jax.lax.fori_loop(0, 100, slow_down, (speeds, drag))[0]
