"""Names that JAX has removed, and what to write today."""

from typing import NamedTuple


class Removal(NamedTuple):
    """Something that JAX has removed, and what to write today.

    `before` and `after` are lines of Python that use `jax`, `jnp`, a float vector `x`, a `key` and a
    pytree `params`.

    >>> print(Removal("jax.numpy.product", "jnp.product(x)", "jnp.prod(x)"))
    jax.numpy.product has been removed.
        before: jnp.product(x)
        today:  jnp.prod(x)
    """

    name: str
    before: str
    after: str
    note: str = ""

    def __str__(self) -> str:
        lines = [f"{self.name} has been removed.", f"before: {self.before}", f"today:  {self.after}"]
        return "\n    ".join(lines + [self.note] * bool(self.note))


COMMON = (
    Removal("jax.tree_map", "jax.tree_map(jnp.abs, params)", "jax.tree.map(jnp.abs, params)"),
    Removal(
        "jax.tree_multimap",
        "jax.tree_multimap(jnp.add, params, params)",
        "jax.tree.map(jnp.add, params, params)",
        "One function now takes any number of trees.",
    ),
    Removal(
        "jax.tree_util.tree_multimap",
        "jax.tree_util.tree_multimap(max, [1], [2])",
        "jax.tree.map(max, [1], [2])",
    ),
    Removal("jax.tree_leaves", "jax.tree_leaves(params)", "jax.tree.leaves(params)"),
    Removal("jax.tree_flatten", "jax.tree_flatten(params)", "jax.tree.flatten(params)"),
    Removal("jax.tree_structure", "jax.tree_structure(params)", "jax.tree.structure(params)"),
    Removal(
        "jax.tree_unflatten",
        "jax.tree_unflatten(jax.tree.structure([0]), [x])",
        "jax.tree.unflatten(jax.tree.structure([0]), [x])",
    ),
    Removal("jax.ops.index_update", "jax.ops.index_update(x, 0, 5.0)", "x.at[0].set(5.0)"),
    Removal("jax.ops.index_add", "jax.ops.index_add(x, 0, 5.0)", "x.at[0].add(5.0)"),
    Removal("jax.ops.index", "x[jax.ops.index[1:]]", "x[jnp.s_[1:]]", "With .at[], write the slice itself."),
    Removal("jax.Array.device()", "x.device()", "x.device", "It is now an attribute. x.devices() is a set."),
    Removal("jax.Array.device_buffer", "x.device_buffer", "x.addressable_data(0)"),
    Removal(
        "jax.numpy.DeviceArray",
        "isinstance(x, jnp.DeviceArray)",
        "isinstance(x, jax.Array)",
        "This is true of tracers too.",
    ),
    Removal("jax.numpy.product", "jnp.product(x)", "jnp.prod(x)"),
    Removal("jax.numpy.trapz", "jnp.trapz(x)", "jnp.trapezoid(x)"),
    Removal("jax.numpy.in1d", "jnp.in1d(x, x[:1])", "jnp.isin(x, x[:1])", "isin does not flatten x."),
    Removal("jax.numpy.NINF", "jnp.NINF", "-jnp.inf"),
    Removal(
        "jax.numpy.clip(a_min, a_max)",
        "jnp.clip(x, a_min=0, a_max=1)",
        "jnp.clip(x, min=0, max=1)",
        "Only the keywords have changed.",
    ),
    Removal(
        "jax.random.shuffle",
        "jax.random.shuffle(key, x)",
        "jax.random.permutation(key, x, independent=True)",
        "To keep each row of a matrix whole, leave out independent=True.",
    ),
    Removal("jax.random.KeyArray", "key: jax.random.KeyArray", "key: jax.Array"),
    Removal("jax.random.PRNGKeyArray", "key: jax.random.PRNGKeyArray", "key: jax.Array"),
    Removal("jax.nn.normalize", "jax.nn.normalize(x)", "jax.nn.standardize(x)"),
    Removal("jax.partial", "from jax import partial", "from functools import partial"),
    Removal("jax.config.config", "from jax.config import config", "from jax import config"),
    Removal("jax.lib.xla_bridge", "jax.lib.xla_bridge.get_backend().platform", "jax.default_backend()"),
    Removal("jax.xla_computation", "jax.xla_computation(jnp.sin)(x)", "jax.jit(jnp.sin).lower(x)"),
    Removal(
        "jax.experimental.enable_x64", "from jax.experimental import enable_x64", "from jax import enable_x64"
    ),
    Removal(
        "jax.experimental.host_callback",
        "import jax.experimental.host_callback",
        "from jax.experimental import io_callback",
        "The arguments differ. To print, use jax.debug.print.",
    ),
    Removal(
        "jax.experimental.stax", "import jax.experimental.stax", "from jax.example_libraries import stax"
    ),
    Removal(
        "jax.experimental.optimizers",
        "import jax.experimental.optimizers",
        "from jax.example_libraries import optimizers",
        "For new code, use Optax.",
    ),
    Removal("jax.experimental.optix", "import jax.experimental.optix", "import optax"),
)


def _renamed(old: str, new: str, arguments: str = "", note: str = "") -> Removal:
    return Removal(old.replace("jnp.", "jax.numpy.", 1), old + arguments, new + arguments, note)


def _module(old: str, after: str, note: str = "") -> Removal:
    return Removal(old, f"import {old}", after, note)


def _moved(old: str, new: str, names: str) -> list[Removal]:
    return [
        Removal(f"{old}.{name}", f"from {old} import {name}", f"from {new} import {name}")
        for name in names.split()
    ]


# The book's table leaves these out, to stay readable. `diagnose` knows them too.
_RARER = (
    _renamed("jax.tree_transpose", "jax.tree.transpose"),
    _renamed("jax.tree_reduce", "jax.tree.reduce", "(jnp.add, [x, x])"),
    _renamed("jax.tree_all", "jax.tree.all", "([True])"),
    _renamed("jax.treedef_is_leaf", "jax.tree_util.treedef_is_leaf"),
    _renamed("jax.tree_util.register_keypaths", "jax.tree_util.register_pytree_with_keys"),
    _renamed("jax.soft_pmap", "jax.vmap"),
    _renamed("jax.lax.zeros_like_array", "jnp.zeros_like", "(x)"),
    _renamed("jax.tree_util.build_tree", "jax.tree.unflatten", note="It takes a flat list of leaves."),
    _renamed("jax.custom_transforms", "jax.custom_jvp"),
    _renamed("jax.ShapedArray", "jax.core.ShapedArray"),
    _renamed("jax.DeviceArray", "jax.Array"),
    _renamed("jax.xla", "jax.Array", note="Its DeviceArray is now jax.Array."),
    _renamed("jax.interpreters.xla.DeviceArray", "jax.Array"),
    _renamed("jax.interpreters.xla.abstractify", "jax.typeof", "(x)"),
    _renamed("jax.interpreters.pxla.ShardedDeviceArray", "jax.Array"),
    _renamed("jax.core.get_aval", "jax.typeof", "(x)"),
    _renamed("jax.core.ConcreteArray", "jax.core.ShapedArray"),
    _renamed(
        "jax.device_put_replicated", "jax.device_put", note="Give it a sharding, not a list of devices."
    ),
    _renamed("jax.device_put_sharded", "jax.device_put", note="Give it one array and a sharding."),
    _renamed("jax.core.NamedShape", "tuple"),
    _renamed("jax.core.raise_to_shaped", "jax.typeof", "(x)"),
    _renamed("jax.sharding.PositionalSharding", "jax.sharding.NamedSharding", note="It takes a mesh."),
    _renamed("jax.random.threefry2x32_key", "jax.random.key", "(0)"),
    _renamed("jax.random.default_prng_impl", "jax.random.key_impl", note="It takes a key."),
    _renamed("jax.lax.prod", "jnp.prod", "(x)", "For a shape, use math.prod."),
    _renamed("jax.scipy.linalg.tril", "jnp.tril", "(jnp.eye(2))"),
    _renamed("jax.scipy.linalg.triu", "jnp.triu", "(jnp.eye(2))"),
    _renamed("jax.scipy.integrate.trapz", "jax.scipy.integrate.trapezoid", "(x)"),
    _renamed(
        "jax.scipy.special.sph_harm", "jax.scipy.special.sph_harm_y", note="The arguments' order differs."
    ),
    _renamed("jnp.alltrue", "jnp.all", "(x)"),
    _renamed("jnp.sometrue", "jnp.any", "(x)"),
    _renamed("jnp.cumproduct", "jnp.cumprod", "(x)"),
    _renamed("jnp.round_", "jnp.round", "(x)"),
    _renamed("jnp.fix", "jnp.trunc", "(x)"),
    _renamed("jnp.row_stack", "jnp.vstack", "([x, x])"),
    _renamed("jnp.issubsctype", "jnp.issubdtype", "(x.dtype, jnp.floating)"),
    _renamed("jnp.alen", "len", "(x)"),
    _renamed("jnp.PINF", "jnp.inf"),
    _renamed("jnp.NZERO", "-0.0"),
    _renamed("jnp.PZERO", "0.0"),
    Removal("jax.numpy.msort", "jnp.msort(x)", "jnp.sort(x, axis=0)"),
    Removal("jax.ops.index_mul", "jax.ops.index_mul(x, 0, 5.0)", "x.at[0].multiply(5.0)"),
    Removal("jax.ops.index_min", "jax.ops.index_min(x, 0, 5.0)", "x.at[0].min(5.0)"),
    Removal("jax.ops.index_max", "jax.ops.index_max(x, 0, 5.0)", "x.at[0].max(5.0)"),
    Removal("jax.lax.tie_in", "jax.lax.tie_in(key, x)", "x", "Nothing needs tying in any more."),
    Removal(
        "jax.clear_backends",
        "from jax import clear_backends",
        "from jax.extend.backend import clear_backends",
    ),
    Removal("jax.Array.device_buffers", "x.device_buffers", "[s.data for s in x.addressable_shards]"),
    Removal("jax.Array.block_host_until_ready", "x.block_host_until_ready()", "x.block_until_ready()"),
    Removal("jax.Array.to_py", "x.to_py()", "jax.device_get(x)"),
    Removal("jax.Array.tile", "x.tile(2)", "jnp.tile(x, 2)"),
    Removal("jax.Array.split", "x.split(1)", "jnp.split(x, 1)"),
    Removal("jax.Array.broadcast", "x.broadcast((2,))", "jax.lax.broadcast(x, (2,))"),
    Removal("jax.Array.unsafe_raw_array", "key.unsafe_raw_array()", "jax.random.key_data(key)"),
    Removal("jax.config.jax_array", 'jax.config.update("jax_array", True)', "pass", "It is always on."),
    Removal("jax.config.enable_omnistaging", "jax.config.enable_omnistaging()", "pass", "It is always on."),
    Removal("jax.config.FLAGS", "jax.config.FLAGS.jax_enable_x64", "jax.config.jax_enable_x64"),
    Removal("jax.numpy.reshape(newshape)", "jnp.reshape(x, newshape=-1)", "jnp.reshape(x, shape=-1)"),
    Removal("jax.numpy.sort(kind)", 'jnp.sort(x, kind="stable")', "jnp.sort(x, stable=True)"),
    Removal("jax.numpy.argsort(kind)", 'jnp.argsort(x, kind="stable")', "jnp.argsort(x, stable=True)"),
    *(
        Removal(
            f"jax.numpy.{name}(interpolation)",
            f'jnp.{name}(x, 0.5, interpolation="lower")',
            f'jnp.{name}(x, 0.5, method="lower")',
        )
        for name in ("quantile", "percentile", "nanquantile", "nanpercentile")
    ),
    *(
        Removal(
            f"jax.nn.{name}(initial)",
            f"jax.nn.{name}(x, where=x > 0, initial=0)",
            f"jax.nn.{name}(x, where=x > 0)",
        )
        for name in ("softmax", "log_softmax")
    ),
    _module("jax.config", "from jax import config"),
    _module("jax.api", "from jax import grad, jit, vmap"),
    _module("jax.util", "import functools", "Python's own zip, map and functools do the same."),
    _module("jax.abstract_arrays", "from jax.core import ShapedArray"),
    _module("jax.linear_util", "from jax.extend import linear_util"),
    _module("jax.prng", "import jax.extend.random"),
    _module("jax.lax_linalg", "import jax.lax.linalg"),
    _module("jax.numpy.lax_numpy", "import jax.numpy"),
    _module("jax.lib.xla_client", "import jax.extend.backend"),
    _module("jax.lib.xla_extension", "from jax import Array, Device"),
    _module("jax.experimental.maps", "from jax import shard_map", "Mesh is now in jax.sharding."),
    _module("jax.experimental.loops", "from jax.lax import fori_loop, scan, while_loop"),
    _module("jax.experimental.callback", "from jax import pure_callback"),
    _module("jax.experimental.array_api", "import jax.numpy"),
    _module("jax.experimental.export", "from jax import export"),
    _module("jax.experimental.global_device_array", "from jax import Array"),
    _module("jax.experimental.sharded_jit", "from jax import jit"),
    Removal("jax.experimental.disable_x64", "jax.experimental.disable_x64()", "jax.enable_x64(False)"),
    *_moved("jax.experimental", "jax.sharding", "PartitionSpec"),
    *_moved("jax.core", "jax.extend.core", "ClosedJaxpr Jaxpr JaxprEqn Literal Primitive Var jaxpr_as_fun"),
)

REMOVALS = COMMON + _RARER
"""Chapter 10 lists the common ones, and `diagnose` knows them all."""
