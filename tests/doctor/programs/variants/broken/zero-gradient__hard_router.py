"""A router picks its expert with argmax and so never learns, although the experts do."""

import jax
import jax.numpy as jnp

KIND = "zero-gradient"
SILENT = True


def broken():
    class Mixture:
        def __call__(self, params, x):
            logits = params["router"] @ x
            weights = jax.nn.one_hot(logits.argmax(), 2)  # <- here
            return weights @ (params["experts"] @ x)

    def loss(params, xs):
        return jnp.mean((jax.vmap(Mixture(), (None, 0))(params, xs) - 1) ** 2)

    params = {"router": jnp.eye(2), "experts": jnp.array([[0.5, 0.2], [-0.3, 0.8]])}
    return jax.grad(loss), (params, jnp.array([[1.0, 0.3], [0.2, 2.0]]))


def fixed():
    class Mixture:
        def __call__(self, params, x):
            logits = params["router"] @ x
            weights = jax.nn.softmax(logits)
            return weights @ (params["experts"] @ x)

    def loss(params, xs):
        return jnp.mean((jax.vmap(Mixture(), (None, 0))(params, xs) - 1) ** 2)

    params = {"router": jnp.eye(2), "experts": jnp.array([[0.5, 0.2], [-0.3, 0.8]])}
    return jax.grad(loss), (params, jnp.array([[1.0, 0.3], [0.2, 2.0]]))
