"""A result whose length depends on the data."""

import ast

import jax

from .. import syntax
from ..errors import source
from ..errors.crash import Crash
from ..errors.tracers import SHAPES_FIRST
from ..errors.trying import runs
from ..kind import Kind
from ..report import Finding, finding
from ..syntax import quote, text

# The functions whose result's length depends on the data, and the keyword that fixes it.
_SIZED_BY = dict.fromkeys(
    [
        "nonzero",
        "flatnonzero",
        "argwhere",
        "where",
        "unique",
        "unique_values",
        "unique_counts",
        "unique_inverse",
        "unique_all",
        "compress",
        "extract",
        "setdiff1d",
        "setxor1d",
        "union1d",
        "intersect1d",
    ],
    "size",
) | {"repeat": "total_repeat_length", "bincount": "length", "delete": "", "trim_zeros": ""}
_SIZED_BY |= {f"segment_{name}": "num_segments" for name in ("sum", "prod", "min", "max")}


def mask(crash: Crash) -> Finding | None:
    """`x[mask]` with a traced mask."""
    node = crash.node
    if syntax.is_at_update(node):
        node = node.func.value
    into_numpy = (
        isinstance(node, ast.Subscript) and crash.says("mask as array") and isinstance(node.ctx, ast.Load)
    )
    if not (crash.wraps(jax.errors.NonConcreteBooleanIndexError) or into_numpy):
        return None
    picks, array, selection = "mask", "x", "a selection by a mask"
    if isinstance(node, ast.Subscript):
        picks, array = text(node.slice, picks), text(node.value, array).removesuffix(".at")
        selection = quote(node, selection)
    message = (
        f"The length of {selection} is the number of True entries in the mask, and the mask is traced. "
        f"{SHAPES_FIRST}"
    )
    fix = (
        f"Keep the shape, and give the unwanted entries a harmless value: `jnp.where({picks}, {array}, 0)` "
        "suits a sum."
    )
    around = syntax.parent(node)
    reduction = syntax.last_name(around) if isinstance(around, ast.Attribute | ast.Call) else ""
    # A mask selects along the first axes, but broadcasts along the last.
    fits = runs(crash, f"jnp.stack([jnp.asarray({picks}), jnp.asarray({array})])")
    if isinstance(node, ast.Subscript) and not fits:
        fix = (
            "Keep the shape, and give the unwanted entries a harmless value with `jnp.where`. A mask of rows "
            "needs a new axis for that, as in `mask[:, None]`."
        )
    elif reduction in ("sum", "mean", "prod", "std", "var", "any", "all", "min", "max"):
        initial = {"min": ", initial=jnp.inf", "max": ", initial=-jnp.inf"}.get(reduction, "")
        example = f"jnp.{reduction}({array}, where={picks}{initial})"
        fix = f"Keep the shape, and let the reduction skip entries: `{example}`."
    elif node is not crash.node:
        fix = f"Compute new values for every entry, and choose: `jnp.where({picks}, new_values, {array})`."
    return finding("boolean-mask", crash.place, message, fix)


def sized_by_data(crash: Crash) -> Finding | None:
    """`jnp.nonzero`, `jnp.unique` and the others that count before they answer."""
    if not crash.wraps(jax.errors.ConcretizationTypeError) or crash.says("python conversion"):
        return None
    name = crash.calls(*_SIZED_BY) or crash.names("sized by data")
    tested = crash.wraps(jax.errors.TracerBoolConversionError) and name not in ("compress", "extract")
    if name not in _SIZED_BY or tested:  # In `if jnp.where(…):` it is the `if` that fails.
        return None
    call, keyword = crash.node, _SIZED_BY[name]
    one_count = name == "repeat" and crash.says("traced scalar")
    size = syntax.argument(call, 2 if keyword == "num_segments" else -1, keyword)
    if one_count or size:  # The user did give a size, but it is traced.
        return None
    message = (
        f"The length of what `{name}` returns depends on the values that it is given, which are traced. "
        f"{SHAPES_FIRST}"
    )
    fix = "Keep the array's shape, and neutralise the unwanted entries with `jnp.where(mask, x, 0)`."
    if keyword:
        example = source.with_keyword(call, keyword, "n") if crash.name_of(call) == name else f"{keyword}=n"
        fix = f"Fix the length with a Python int: `{example}`. The result is padded or cut to that length."
    return finding("boolean-mask", crash.place, message, fix)


KIND = Kind(
    "boolean-mask",
    chapter="jit_tracing",
    rank=170,
    covers="a result whose size depends on the data",
    explainers=(mask, sized_by_data),
)
