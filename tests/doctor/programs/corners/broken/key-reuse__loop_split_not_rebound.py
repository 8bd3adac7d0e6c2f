import jax

SILENT = True
KIND = "key-reuse"


def broken():
    def f(key):
        out = []
        for _i in range(3):
            _, sub = jax.random.split(key)  # <- here
            out.append(float(jax.random.normal(sub)))
        return out

    return f, (jax.random.PRNGKey(0),)
