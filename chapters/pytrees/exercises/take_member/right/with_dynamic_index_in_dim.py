import jax


def take_member(b, axes, i):
    return jax.tree.map(
        lambda a, part: jax.tree.map(
            lambda x: x if a is None else jax.lax.dynamic_index_in_dim(x, i, a % x.ndim, keepdims=False), part
        ),
        axes,
        b,
        is_leaf=lambda n: n is None,
    )
