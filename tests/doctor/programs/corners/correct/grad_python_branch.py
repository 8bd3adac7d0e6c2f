from jax import grad


def fixed():
    def f(x):
        if x > 0:
            return 3.0
        return x

    return grad(f), (1.0,)
