"""Names that JAX has removed, and what to write today."""

import difflib
import pkgutil
import re
import warnings
from typing import NamedTuple


class Removal(NamedTuple):
    """Something that JAX has removed, and what to write today.

    `before` and `after` are lines of Python that use `jax`, `jnp`, a float vector `x`, a `key` and a
    pytree `params`.

    >>> print(find_replacement("jnp.product"))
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


_REMOVALS = (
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


def removed_names() -> tuple[Removal, ...]:
    """The removed names that old tutorials use most. None of them works in JAX 0.10.2 or 0.12.1.

    >>> removed_names()[0].name, removed_names()[0].after
    ('jax.tree_map', 'jax.tree.map(jnp.abs, params)')
    """
    return _REMOVALS


def find_replacement(name: str) -> Removal:
    """The row of `removed_names()` for a name, given in full or by its last parts.

    Any other name is a ValueError, which says whether the installed JAX has it.

    >>> find_replacement("jax.ops.index_add").after, find_replacement("x.device()").after
    ('x.at[0].add(5.0)', 'x.device')
    >>> find_replacement("a_max").after
    'jnp.clip(x, min=0, max=1)'
    """
    if not isinstance(name, str):
        raise TypeError(f"Expected a name as a string, such as 'jax.tree_map', got {type(name).__name__}.")
    wanted = re.sub(r"^jnp\.", "jax.numpy.", name.partition("(")[0].strip())
    table = {row.name.partition("(")[0]: row for row in _REMOVALS}
    for old, row in table.items():
        inside_it = wanted.startswith(f"{old}.")
        on_an_array = old.startswith("jax.Array.") and re.fullmatch(rf"\w*\.{old.split('.')[-1]}", wanted)
        a_keyword = wanted in re.findall(r"\w+", row.name.partition("(")[2])
        if (
            f".{old}".endswith(f".{wanted}")
            or inside_it
            or a_keyword
            or (on_an_array and not wanted.startswith("jax."))
        ):
            return row
    if _is_in_jax(wanted):
        raise ValueError(f"{name!r} is not in the table of removed names: the installed JAX still has it.")
    spellings = {spelling: row.name for old, row in table.items() for spelling in (old, old.split(".")[-1])}
    nearest = difflib.get_close_matches(wanted, spellings, n=1, cutoff=0.85)
    advice = f"Did you mean {spellings[nearest[0]]!r}?" if nearest else "Search JAX's change log for it."
    absent = ", nor in the installed JAX" if _is_public_path(wanted) else ""
    raise ValueError(f"{name!r} is not in the table of removed names{absent}. {advice}")


def _is_public_path(name: str) -> bool:
    return re.fullmatch(r"jax(\.[A-Za-z]\w*)*", name) is not None


def _is_in_jax(name: str) -> bool:
    if not _is_public_path(name):
        return False
    with warnings.catch_warnings(action="ignore"):  # A deprecated name warns, but is still there.
        try:
            pkgutil.resolve_name(name)
        except (AttributeError, ImportError):
            return False
    return True
