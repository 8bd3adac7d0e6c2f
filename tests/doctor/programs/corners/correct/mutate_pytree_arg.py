from jax import jit


def fixed():
    @jit
    def f(s):
        s["n"] = s["n"] + 1
        s["new"] = s["n"]
        return s

    return lambda s: f(f(s)), ({"n": 0.0},)
