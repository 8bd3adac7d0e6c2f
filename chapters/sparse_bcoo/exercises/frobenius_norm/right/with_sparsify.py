import jax.numpy as jnp
from jax.experimental import sparse

frobenius_norm = sparse.sparsify(lambda a: jnp.sqrt(jnp.sum(jnp.square(a))))
