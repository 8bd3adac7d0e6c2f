from jax import jit

SILENT = True
KIND = "stale-capture"


def broken():
    ws = [1.0]

    @jit
    def f(x):
        return x * sum(ws)  # <- here

    def run(x):
        a = f(x)
        ws.append(2.0)
        return a, f(x)

    return run, (1.0,)
