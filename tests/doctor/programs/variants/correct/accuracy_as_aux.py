"""An accuracy computed with argmax and an RMS of zero are returned only as auxiliary metrics."""

import jax
import jax.numpy as jnp
import optax


def fixed():
    def loss(params, x, y):
        logits = x @ params["w"] + params["b"]
        metrics = {"accuracy": jnp.mean(logits.argmax(-1) == y), "bias": jnp.sqrt(jnp.mean(params["b"] ** 2))}
        return optax.softmax_cross_entropy_with_integer_labels(logits, y).mean(), metrics

    params = {"w": jnp.eye(2), "b": jnp.zeros(2)}
    return jax.value_and_grad(loss, has_aux=True), (
        params,
        jnp.array([[1.0, 0.2], [0.4, 2.0]]),
        jnp.array([1, 1]),
    )
