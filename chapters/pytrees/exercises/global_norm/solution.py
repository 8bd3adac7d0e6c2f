"""Only the leaves matter, and not the structure. The filter looks at dtypes, which are known during
tracing. You did not have to widen the leaves, but real code should: in float16 the square of 300 is
infinite and that of 0.0001 is 0. `promote_types` widens a 16-bit leaf, and leaves a float64 one as it is.
"""

import jax
import jax.numpy as jnp


def global_norm(tree):
    leaves = [jnp.asarray(leaf) for leaf in jax.tree.leaves(tree)]
    floats = [leaf for leaf in leaves if jnp.issubdtype(leaf.dtype, jnp.floating)]
    wide = [leaf.astype(jnp.promote_types(leaf.dtype, jnp.float32)) for leaf in floats]
    return jnp.sqrt(sum(jnp.sum(leaf**2) for leaf in wide))
