import jax
import jax.numpy as jnp
import numpy as np
from jax import grad, jit, lax


def fixed():
    from jax.sharding import PartitionSpec as P

    m = jax.make_mesh((1,), ("d",))

    def main(x):
        with jax.set_mesh(m):
            x = jax.device_put(x, P("d"))
            return jit(
                grad(
                    lambda w, x: jax.shard_map(
                        lambda w, x: lax.pmean((w * x).sum(), "d"), in_specs=(P(), P("d")), out_specs=P()
                    )(w, x)
                )
            )(1.0, x), jit(lambda x: jnp.tanh(x) * 2)(x)

    return main, (np.ones(4, "f"),)
