"""Raised: as a residual"""

import jax

gradient_valve = jax.custom_vjp(lambda tree, limit: tree, nondiff_argnums=(1,))
gradient_valve.defvjp(lambda tree, limit: (tree, None), lambda limit, _, weights: (weights,))
