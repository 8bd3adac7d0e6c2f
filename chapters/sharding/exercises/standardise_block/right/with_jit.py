import jax


@jax.jit
def standardise_block(block):
    n, total = jax.lax.psum((len(block), block.sum(0)), "batch")
    centred = block - total / n
    return centred * jax.lax.rsqrt(jax.lax.psum((centred**2).sum(0), "batch") / n)
