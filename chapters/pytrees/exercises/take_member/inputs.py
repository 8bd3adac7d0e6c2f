from typing import Any

import jax


def allows(batch: Any, axes: Any, index: int) -> bool:
    try:
        stacked = jax.eval_shape(jax.vmap(lambda member: member, in_axes=(axes,)), batch)
    except ValueError:
        return False
    return 0 <= index < jax.tree.leaves(stacked)[0].shape[0]
