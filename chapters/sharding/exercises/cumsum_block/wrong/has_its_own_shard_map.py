"""Raised: remove your own `shard_map`"""

import jax
import jax.numpy as jnp

cumsum_block = jax.shard_map(jnp.cumsum, in_specs=jax.P("batch"), out_specs=jax.P("batch"))
