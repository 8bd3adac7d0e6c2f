"""Find your way around JAX: a map of a package, a table of removed names, and parts of a digit reader."""

import difflib
import importlib.util
import operator
import os
import pkgutil
import re
import warnings
from collections.abc import Iterable
from types import ModuleType
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.ndimage import map_coordinates
from numpy.typing import ArrayLike

__all__ = [
    "Removal",
    "class_means",
    "cross_entropy",
    "find_replacement",
    "map_package",
    "removed_names",
    "shift_image",
]


def cross_entropy(logits: ArrayLike, labels: ArrayLike) -> jax.Array:
    """Minus the log of the probability that `softmax(logits)` gives each label: one loss for each example.

    `logits` has shape (..., classes), and the integer `labels` have shape (...). A logit of −inf rules
    its class out. A label outside 0 … classes − 1 is a ValueError; if the labels are traced, that
    example's loss and gradient are NaN instead.

    >>> [round(loss, 3) for loss in cross_entropy([[0.0, 0.0], [1000.0, 0.0]], [0, 1]).tolist()]
    [0.693, 1000.0]
    """
    scores = _as_floats(logits, "logits")
    if scores.ndim == 0 or scores.shape[-1] == 0 or jnp.asarray(labels).shape != scores.shape[:-1]:
        raise ValueError(
            "Expected logits (..., classes), with at least one class, and labels (...), got shapes "
            f"{scores.shape} and {jnp.asarray(labels).shape}. For one-hot labels, pass labels.argmax(-1)."
        )
    ids = _as_labels(labels, scores.shape[-1])
    # Multiplying by one_hot would turn a logit of −inf into NaN.
    chosen = jnp.take_along_axis(jax.nn.log_softmax(scores), ids[..., None], axis=-1, mode="clip")[..., 0]
    return chosen * jnp.where((ids >= 0) & (ids < scores.shape[-1]), -1.0, jnp.nan)


def class_means(values: ArrayLike, labels: ArrayLike, count: int) -> jax.Array:
    """The mean of the `values` (n, ...) that have each of the `labels` (n,): shape (count, ...).

    `count` is static. The mean of a class with no members is NaN. A label outside 0 … count − 1 is a
    ValueError; if the labels are traced, every mean is NaN instead.

    >>> class_means([[1, 2], [10, 20], [3, 4]], [0, 1, 0], 3).tolist()
    [[2.0, 3.0], [10.0, 20.0], [nan, nan]]
    """
    rows = _as_floats(values, "values")
    if rows.ndim == 0 or jnp.asarray(labels).shape != rows.shape[:1]:
        raise ValueError(
            f"Expected values (n, ...) and labels (n,), got shapes {rows.shape} and "
            f"{jnp.asarray(labels).shape}."
        )
    if operator.index(count) < 1:
        raise ValueError(f"count is the number of classes and must be at least 1, got {count}.")
    ids = _as_labels(labels, count)
    wide = rows.astype(jnp.promote_types(rows.dtype, jnp.float32))  # A float16 sum stalls at 2,048.
    sizes = jnp.bincount(ids, length=count).reshape(count, *[1] * (rows.ndim - 1))
    means = jax.ops.segment_sum(wide, ids, num_segments=count) / sizes
    return jnp.where(jnp.all((ids >= 0) & (ids < count)), means, jnp.nan).astype(rows.dtype)


def shift_image(image: ArrayLike, offset: ArrayLike) -> jax.Array:
    """`image` (h, w) moved by `offset`, which is (down, right) in pixels and need not be whole.

    It interpolates linearly, and takes everything outside the picture to be 0.

    >>> shift_image([[0, 4, 0], [8, 0, 0]], [0, 0.25]).tolist()
    [[0.0, 3.0, 1.0], [6.0, 2.0, 0.0]]
    """
    picture, move = _as_floats(image, "image"), _as_floats(offset, "offset")
    if picture.ndim != 2 or picture.size == 0 or move.shape != (2,):
        raise ValueError(
            f"Expected one image (h, w) that is not empty and one offset (2,), got shapes {picture.shape} "
            f"and {move.shape}. For a batch, use jax.vmap."
        )
    rows, columns = jnp.indices(picture.shape, dtype=float)
    return map_coordinates(picture, [rows - move[0], columns - move[1]], order=1)


def _as_floats(values: ArrayLike, name: str) -> jax.Array:
    array = jnp.asarray(values)
    if jnp.iscomplexobj(array):
        raise TypeError(f"{name} must be real, got {array.dtype}.")
    return array if jnp.issubdtype(array.dtype, jnp.floating) else array.astype(float)


def _as_labels(labels: ArrayLike, count: int) -> jax.Array:
    ids = jnp.asarray(labels)
    if not jnp.issubdtype(ids.dtype, jnp.integer):
        raise TypeError(f"labels must be integers, got {ids.dtype}. Convert them with .astype(int).")
    try:
        known = np.asarray(labels)
    except jax.errors.TracerArrayConversionError:
        return ids.astype(int)
    outside = known[(known < 0) | (known >= count)]
    if outside.size:
        raise ValueError(f"With {count} classes, labels run from 0 to {count - 1}, but one is {outside[0]}.")
    return ids.astype(int)  # A narrow type might not hold `count`.


def map_package(package: str | ModuleType, *, private: bool = False) -> dict[str, Any]:
    """What an installed package holds, read from its folders without importing any of it.

    Each subpackage maps to a dict like this one, and each plain module to None. Names that start
    with an underscore are left out unless `private` is true. So are folders with no `__init__.py`.

    >>> map_package("jax")["example_libraries"]
    {'optimizers': None, 'stax': None}
    """
    if isinstance(package, ModuleType):
        name, folders = package.__name__, getattr(package, "__path__", None)
    elif isinstance(package, str):
        name, folders = package, _find_folders(package)
    else:
        raise TypeError(f"Expected a package or its name, got {type(package).__name__}.")
    if folders is None:
        raise ValueError(f"{name!r} is a single module, not a package. Use dir() to list its names.")
    return _list_folders(folders, private)


def _find_folders(name: str) -> list[str] | None:
    # Given a dotted name, find_spec would import the parents.
    top, *rest = name.split(".")
    spec = importlib.util.find_spec(top) if top else None
    for part in rest:
        folders = spec.submodule_search_locations if spec else None
        finders = [pkgutil.get_importer(folder) for folder in folders or []]
        specs = (finder.find_spec(part) for finder in finders if finder and part)
        spec = next(filter(None, specs), None)
    if spec is None:
        raise ModuleNotFoundError(f"No package named {name!r} is installed.", name=name)
    return spec.submodule_search_locations


def _list_folders(folders: Iterable[str], private: bool) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for folder in folders:
        for _, name, is_package in pkgutil.iter_modules([folder]):
            if name not in found and (private or not name.startswith("_")):
                found[name] = _list_folders([os.path.join(folder, name)], private) if is_package else None
    return dict(sorted(found.items()))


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
    """
    if not isinstance(name, str):
        raise TypeError(f"Expected a name as a string, such as 'jax.tree_map', got {type(name).__name__}.")
    wanted = re.sub(r"^jnp\.", "jax.numpy.", name.partition("(")[0].strip())
    table = {row.name.partition("(")[0]: row for row in _REMOVALS}
    for old, row in table.items():
        inside_it = wanted.startswith(f"{old}.")
        on_an_array = old.startswith("jax.Array.") and re.fullmatch(rf"\w*\.{old.split('.')[-1]}", wanted)
        if f".{old}".endswith(f".{wanted}") or inside_it or (on_an_array and not wanted.startswith("jax.")):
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
