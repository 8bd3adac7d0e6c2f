import jax
import jax.numpy as jnp
from jax import jit, lax


def fixed():
    m = jax.make_mesh((1,), ("i",), axis_types=(jax.sharding.AxisType.Auto,))
    P = jax.P
    g = jax.shard_map(lambda x: lax.psum(x, "i"), mesh=m, in_specs=P("i"), out_specs=P())
    return lambda x: (g(x), jit(g)(x), jax.pmap(lambda x: x * 2)(x[None])), (jnp.ones(2),)
