"""sum_duplicates is given room for one operand's entries, and drops the rest."""

import jax
import jax.numpy as jnp

KIND = "sparse-misuse"
SILENT = True


def broken():
    from jax.experimental.sparse import BCOO

    @jax.jit
    def merge(a, b):
        both = (a + b).sum_duplicates(nse=a.nse)  # <- here
        return both @ jnp.ones(3)

    return merge, (BCOO.fromdense(jnp.eye(3)), BCOO.fromdense(jnp.eye(3, k=1)))


def fixed():
    from jax.experimental.sparse import BCOO

    @jax.jit
    def merge(a, b):
        both = (a + b).sum_duplicates(nse=a.nse + b.nse)
        return both @ jnp.ones(3)

    return merge, (BCOO.fromdense(jnp.eye(3)), BCOO.fromdense(jnp.eye(3, k=1)))
