"""Check a program for many devices in a process that may have only one.

The program is traced on an abstract mesh, so JAX applies its real rules: the type errors, and the sums that
`grad` adds. The jaxpr is then run on one device, with a named `vmap` standing in for `shard_map`. Running the
answer itself under `vmap` would not do, because `grad` and `ppermute` behave differently there.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend.core import ClosedJaxpr, Jaxpr, JaxprEqn, jaxprs_in_params
from jax.sharding import AbstractMesh, AxisType, NamedSharding, PartitionSpec, use_abstract_mesh

from jaxbook.checking import require
from jaxbook.programs.evaluating import evaluate

AXIS = "batch"
BAD_PAIRS = "ppermute's senders must be different numbers"

_COLLECTIVES = ("psum", "pmax", "pmin", "ppermute", "all_gather", "all_to_all", "reduce_scatter")
_REDUCTIONS: dict[str, Any] = {"psum": jnp.sum, "psum_invariant": jnp.sum, "pmax": jnp.max, "pmin": jnp.min}
_ONLY_CHANGE_TYPES = ("pvary", "reshard", "sharding_constraint", "device_put")
_CALLS = ("jit", "closed_call", "remat2", "custom_jvp_call", "custom_vjp_call")


def trace_on_mesh(
    fn: Callable[..., Any], args: Sequence[Any], specs: Sequence[PartitionSpec], devices: int
) -> tuple[ClosedJaxpr, Any]:
    """The jaxpr of `fn` and its result's shapes, with `args` sharded by `specs` over one Explicit axis."""
    mesh = AbstractMesh((devices,), (AXIS,), axis_types=(AxisType.Explicit,))
    types = [
        jax.ShapeDtypeStruct(arg.shape, arg.dtype, sharding=NamedSharding(mesh, spec))
        for arg, spec in zip(args, specs, strict=True)
    ]
    with _no_mesh(), use_abstract_mesh(mesh):
        return jax.make_jaxpr(lambda *xs: fn(*xs), return_shape=True)(*types)


def run_on_mesh(
    fn: Callable[..., Any], args: Sequence[Any], specs: Sequence[PartitionSpec], devices: int
) -> Any:
    """What `fn(*args)` would give on that mesh."""
    arrays = [jnp.asarray(arg) for arg in args]
    jaxpr, result = trace_on_mesh(fn, arrays, specs, devices)
    with _no_mesh():
        leaves = jax.jit(lambda *xs: _evaluate(jaxpr, xs))(*arrays)
    return jax.tree.unflatten(jax.tree.structure(result), leaves)


def largest_message(jaxpr: ClosedJaxpr) -> int:
    """The entries of the largest array that a device puts into a collective or gets out of one."""
    collectives = [each for each in _equations(jaxpr.jaxpr) if each.primitive.name.startswith(_COLLECTIVES)]
    return max((_held(var) for each in collectives for var in (*each.invars, *each.outvars)), default=0)


def largest_block(jaxpr: ClosedJaxpr) -> int:
    """The entries that one device holds of the largest array that is made, going by the types."""
    return max((_held(var) for each in _equations(jaxpr.jaxpr) for var in each.outvars), default=0)


@contextmanager
def _no_mesh() -> Iterator[None]:
    """Hide any mesh that the learner has set, since JAX refuses to go straight to one of another size."""
    with use_abstract_mesh(AbstractMesh((), ())):
        yield


def _held(variable: Any) -> int:
    sharding = variable.aval.sharding
    return math.prod(variable.aval.shape) // (sharding.mesh.size if any(sharding.spec) else 1)


def _equations(jaxpr: Jaxpr) -> Iterator[JaxprEqn]:
    for equation in jaxpr.eqns:
        yield equation
        for inner in jaxprs_in_params(equation.params):
            yield from _equations(inner)


def _evaluate(program: Any, args: Sequence[Any]) -> list[Any]:
    jaxpr, consts = (program.jaxpr, program.consts) if isinstance(program, ClosedJaxpr) else (program, [])
    # Constants and literals become plain NumPy, because their types name the abstract mesh too.
    return evaluate(jaxpr, [*map(np.array, consts), *args], _apply)


def _apply(equation: JaxprEqn, args: list[Any]) -> Sequence[Any]:
    name, params = equation.primitive.name, equation.params
    if name in _ONLY_CHANGE_TYPES:
        return args
    if name in _CALLS:
        return _evaluate(params.get("call_jaxpr") or params["jaxpr"], args)
    if name == "shard_map":
        return _map_over_blocks(params, args)
    if name in _REDUCTIONS:  # In JAX 0.12, a `psum` over a `vmap` can fail while a mesh is set.
        return [_REDUCTIONS[name](jax.lax.all_gather(arg, AXIS), axis=0).astype(arg.dtype) for arg in args]
    if name == "all_gather_invariant":
        return jax.lax.all_gather(args, AXIS, axis=params["all_gather_dimension"], tiled=params["tiled"])
    if name == "ppermute":
        return [_permute(arg, params["perm"]) for arg in args]
    params = {key: None if isinstance(value, NamedSharding) else value for key, value in params.items()}
    if name in ("scan", "while", "cond"):
        params = {key: _retraced(value) for key, value in params.items()}
    result = equation.primitive.bind(*args, **params)
    return result if equation.primitive.multiple_results else [result]


def _retraced(param: Any) -> Any:
    """A loop's or a branch's parameter, with no mesh in the types of any jaxpr that it holds."""
    if type(param) is tuple:
        return tuple(map(_retraced, param))
    if not isinstance(param, ClosedJaxpr):
        return param
    types = [
        jax.ShapeDtypeStruct(each.shape, each.dtype, weak_type=each.weak_type) for each in param.in_avals
    ]
    return jax.make_jaxpr(lambda *xs: _evaluate(param, xs))(*types)


def _permute(block: Any, pairs: Sequence[tuple[int, int]]) -> jax.Array:
    """`ppermute`, in which a device that is sent nothing gets zeros. `vmap` wants all to be sent a block."""
    blocks, received = jax.lax.all_gather(block, AXIS), jnp.zeros_like(block)
    for ends in zip(*pairs, strict=True):
        if len(set(ends)) < len(ends) or not set(ends) <= set(range(len(blocks))):
            raise ValueError(
                f"With {len(blocks)} devices, {BAD_PAIRS} from 0 to "
                f"{len(blocks) - 1}, and so must its receivers. Got the pairs {list(pairs)}."
            )
    for source, destination in pairs:
        received = jnp.where(jax.lax.axis_index(AXIS) == destination, blocks[source], received)
    return received


def _map_over_blocks(params: dict[str, Any], args: list[Any]) -> list[Any]:
    require(
        all(each.primitive.name != "shard_map" for each in _equations(params["jaxpr"])),
        "There is a `shard_map` inside another, over the same mesh axis.",
        advice="If the exercise asks for the function that `shard_map` runs, the check does the mapping. "
        "Remove your own `shard_map`.",
    )
    devices = params["mesh"].size

    def split_axis(spec: PartitionSpec) -> int | None:
        return next((axis for axis, name in enumerate(spec) if name), None)

    def cut(array: Any, axis: int | None) -> jax.Array:
        return jnp.stack([array] * devices if axis is None else jnp.split(array, devices, axis))

    def join(blocks: jax.Array, axis: int | None) -> jax.Array:
        return blocks[0] if axis is None else jnp.concatenate(list(blocks), axis)

    stacks = list(map(cut, args, map(split_axis, params["in_specs"])))
    mapped = jax.vmap(lambda *xs: _evaluate(params["jaxpr"], xs), axis_name=AXIS, axis_size=devices)
    return list(map(join, mapped(*stacks), map(split_axis, params["out_specs"])))
