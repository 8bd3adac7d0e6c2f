import jax
import jax.numpy as jnp


def ensemble_doubt(network, team, examples):
    entropy = lambda p: (-p * jnp.log(p + 1e-12)).sum(-1)
    read = lambda params: jax.vmap(network, (None, 0))(params, examples)
    logits = jax.vmap(read)(team)
    each = jax.nn.softmax(logits)
    return entropy(each.mean(0)) - entropy(each).mean(0)
