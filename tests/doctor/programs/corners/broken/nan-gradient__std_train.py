import jax
import jax.numpy as jnp
import optax

SILENT = True
KIND = "nan-gradient"


def broken():
    def loss(w):
        m = w.mean()
        return m + jnp.std(w)  # <- here

    def f(w):
        o = optax.adam(0.1)
        s = o.init(w)
        losses = []
        for _i in range(3):
            item, g = jax.value_and_grad(loss)(w)
            u, s = o.update(g, s)
            w = optax.apply_updates(w, u)
            losses.append(float(item))
        return losses

    return f, (jnp.ones(3),)
