"""Raised or BrokenRule: your own `shard_map`"""

import jax

standardise_block = jax.shard_map(lambda b: b, in_specs=jax.P("batch"), out_specs=jax.P("batch"))
