from jax import lax

SILENT = True
KIND = "side-effect"


def broken():
    it = iter(range(10))

    def f():
        return lax.fori_loop(0, 10, lambda i, x: x + next(it), 0)  # <- here

    return f, ()
