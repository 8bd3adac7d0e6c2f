"""AdamW with clipping and a warm-up from zero trains a noisy network inside a scan."""

import jax
import jax.numpy as jnp
import optax
from jax import lax


def fixed():
    schedule = optax.warmup_cosine_decay_schedule(0.0, 0.05, 5, 60)
    tx = optax.chain(optax.clip_by_global_norm(1.0), optax.adamw(schedule))

    def loss(params, x, key):
        noisy = x + 0.05 * jax.random.normal(key, x.shape)
        return jnp.mean((jax.nn.gelu(noisy @ params[0]) @ params[1] - jnp.sin(x)) ** 2)

    @jax.jit
    def train(key, x):
        init, noise = jax.random.split(key)
        params = [jax.random.normal(init, (1, 4)), jnp.zeros((4, 1))]

        def step(carry, key):
            params, state = carry
            value, g = jax.value_and_grad(loss)(params, x, key)
            updates, state = tx.update(g, state, params)
            return (optax.apply_updates(params, updates), state), value

        return lax.scan(step, (params, tx.init(params)), jax.random.split(noise, 60))[1]

    return train, (jax.random.key(0), jnp.linspace(-1, 1, 8)[:, None])
