import jax
import jax.numpy as jnp
import optax


def bfloat16_step(predict, params, xs, ys, rate):
    xs = xs if xs.dtype.kind == "i" else jnp.bfloat16(xs)
    loss, grads = jax.value_and_grad(
        lambda p: jnp.mean((predict(optax.tree.cast(p, jnp.bfloat16), xs) - ys) ** 2)
    )(params)
    sgd = optax.sgd(rate)
    return optax.apply_updates(params, sgd.update(grads, sgd.init(params))[0]), loss
