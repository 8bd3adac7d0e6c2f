"""WrongValues or NotFinite: large, and close together"""

import jax


@jax.jit
def standardise_block(block):
    n, total, squares = jax.lax.psum((len(block), block.sum(0), (block**2).sum(0)), "batch")
    return (block - total / n) * jax.lax.rsqrt(squares / n - (total / n) ** 2)
