import jax.numpy as jnp
import optax


def add_to_totals(totals, logits, labels, real):
    ...
