"""Find several devices, share a batch of any length among them, and average over it correctly."""

import contextlib
import os
import re
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.sharding import Mesh, NamedSharding
from jax.sharding import PartitionSpec as P

from .._shared.arguments import as_count, count_rows, is_traced
from .._shared.precision import require_held

__all__ = ["mean_over_devices", "pick_devices", "shard_batch"]


def pick_devices(count: int) -> list[Any]:
    """`count` devices: real ones if there are enough, and otherwise ones simulated on the CPU.

    JAX can add simulated devices only before it starts, so call this before making any array. It raises
    `jax_num_cpu_devices` if that is too low. Simulated devices show correctness, and not speed.

    >>> len(pick_devices(1))
    1
    """
    count = as_count("count", count, least=1)
    if count > _cpu_devices_requested():
        with contextlib.suppress(RuntimeError):  # JAX has started, but may have enough real devices.
            jax.config.update("jax_num_cpu_devices", count)
            if (platforms := jax.config.values["jax_platforms"]) and "cpu" not in platforms.split(","):
                jax.config.update("jax_platforms", f"{platforms},cpu")
    if jax.local_device_count() >= count:
        return jax.local_devices()[:count]
    with contextlib.suppress(RuntimeError):  # JAX may have started without its CPU backend.
        if jax.local_device_count("cpu") >= count:
            return jax.local_devices(backend="cpu")[:count]
    raise RuntimeError(
        f"Asked for {count} devices, but JAX has already started with {jax.local_device_count()}. "
        "Restart Python, or the notebook's kernel, and call pick_devices before making any array."
    )


def shard_batch(batch: Any, mesh: Mesh, axis: str = "batch") -> tuple[Any, jax.Array]:
    """The batch, padded and with its rows split over one axis of the mesh, and a mask of the real rows.

    `batch` is a pytree of arrays with the same number of rows. The padding repeats the last row, so that
    a function that is finite on the data is finite on the padding too. Call this outside `jit`.

    >>> mesh = jax.make_mesh((1,), ("batch",), devices=pick_devices(1))
    >>> batch, mask = shard_batch({"x": np.ones((3, 2))}, mesh)
    >>> batch["x"].sharding.spec == P("batch"), mask.tolist()
    (True, [True, True, True])
    """
    if is_traced(batch):
        raise TypeError("shard_batch places data on devices, so call it outside jit, vmap and grad.")
    rows = count_rows(batch)
    require_held("batch", batch, differences=True)
    order = np.arange(rows + -rows % _axis_size(mesh, axis))

    def pad(leaf: Any) -> Any:
        if len(order) == rows:
            return leaf
        # Gathered first, because an Explicit axis that is split cannot be indexed.
        whole = jax.device_put(leaf, NamedSharding(mesh, P())) if isinstance(leaf, jax.Array) else leaf
        return whole[np.minimum(order, rows - 1)]

    return jax.device_put((jax.tree.map(pad, batch), order < rows), NamedSharding(mesh, P(axis)))


def mean_over_devices(
    fn: Callable[[Any, Any], Any], params: Any, batch: Any, mask: jax.Array, mesh: Mesh, axis: str = "batch"
) -> Any:
    """The mean of `fn(params, example)` over the rows of `batch` where `mask` is true.

    `fn` takes one example and returns a pytree of arrays. `batch` and `mask` are as `shard_batch` gives
    them, and every device gets the whole of `params` and of the result. The mean and its gradient are those
    of one device, however unevenly the real rows fall. With no real row, the mean is NaN.

    >>> mesh = jax.make_mesh((1,), ("batch",), devices=pick_devices(1))
    >>> batch, mask = shard_batch(np.array([1.0, 2.0, 6.0]), mesh)
    >>> loss = lambda w: mean_over_devices(lambda w, x: (w - x) ** 2, w, batch, mask, mesh)
    >>> with jax.set_mesh(mesh):
    ...     print(f"{jax.jit(jax.grad(loss))(0.0):.1f}")
    -6.0
    """
    rows, devices = count_rows(batch), _axis_size(mesh, axis)
    require_held("batch", batch, differences=True)
    require_held("params", params)
    shape, dtype = np.shape(mask), jnp.result_type(mask)
    if shape != (rows,) or dtype.kind != "b":
        raise ValueError(f"Expected a boolean mask of shape ({rows},), got {dtype} of shape {shape}.")
    if rows % devices:
        raise ValueError(f"{rows} rows cannot be split over {devices} devices. Pad them with shard_batch.")

    def per_device(params: Any, block: Any, real: jax.Array) -> Any:
        def mean(values: jax.Array) -> jax.Array:
            kept = jnp.where(real.reshape(-1, *[1] * (values.ndim - 1)), values, 0)
            # A sum in half precision would overflow long before the mean did.
            total = kept.sum(axis=0, dtype=jnp.promote_types(jnp.result_type(kept, 1.0), jnp.float32))
            result = jax.lax.psum(total, axis) / jax.lax.psum(real.sum(), axis)
            return result.astype(jnp.result_type(kept, 1.0))

        # Were the parameters left shared, a `grad` inside `fn` would add up the devices' results.
        own = jax.lax.pcast(params, axis, to="varying")
        return jax.tree.map(mean, jax.vmap(fn, in_axes=(None, 0))(own, block))

    mapped = jax.shard_map(per_device, mesh=mesh, in_specs=(P(), P(axis), P(axis)), out_specs=P())
    return mapped(params, batch, mask)


def _cpu_devices_requested() -> int:
    setting = jax.config.values["jax_num_cpu_devices"]
    flags = re.findall(r"xla_force_host_platform_device_count=(\d+)", os.environ.get("XLA_FLAGS", ""))
    return setting if setting > 0 else int(flags[-1]) if flags else 1


def _axis_size(mesh: Mesh, axis: str) -> int:
    if axis not in mesh.axis_names:
        raise ValueError(f"The mesh has no axis {axis!r}. Its axes are {mesh.axis_names}.")
    return mesh.shape[axis]
