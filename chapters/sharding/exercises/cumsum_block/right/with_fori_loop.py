import jax


def cumsum_block(block):
    sums = jax.lax.all_gather(block.sum(), "batch", to="invarying")
    me = jax.lax.axis_index("batch")
    before = jax.lax.fori_loop(0, me, lambda i, total: total + sums[i], 0 * block[0])
    return jax.lax.cond(me == 0, block.cumsum, lambda: block.cumsum() + before)
