"""Exercises for the sharding chapter."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import jax
import numpy as np
from jax.sharding import PartitionSpec as P

from jaxbook.checking import Arg, Case, Exercise, Mistake, Solution, Technique, Values, floats, require

from ._imagined_mesh import largest_block, largest_message, run_on_mesh, trace_on_mesh

Rng = np.random.Generator

_SPLIT, _WHOLE = P("batch"), P()
_ANY_MESH = "It is right for any number of devices, which the check imitates on one."
# Given an unknown axis, some collectives raise an AssertionError that has no message.
_AXIS_ADVICE = {
    r"nbound axis|raised AssertionError\n$": 'Does every collective name the axis `"batch"`?',
    "are not evenly divisible|already manual": "The check does the mapping. Remove your own `shard_map`.",
    "ppermute's senders": 'The number of devices varies. Get it from `jax.lax.axis_size("batch")`.',
}


@jax.tree_util.register_static
class _Count(int):
    """A number that `jit` does not trace."""


def _devices(count: int) -> Arg:
    """Listing it in `static` would put it in the statement, though the answer is never given it."""
    return Arg(_Count(count), count)


def _mapped(answer: Any, in_specs: Sequence[P] = (_SPLIT,), out_spec: P = _SPLIT) -> Callable[..., Any]:
    def per_device(*blocks: Any) -> Any:
        result = answer(*blocks)
        require(result is not None, "Your function returned None.", advice="Is a `return` missing?")
        return result

    return jax.shard_map(per_device, in_specs=tuple(in_specs), out_specs=out_spec)


def _on_blocks(answer: Any, whole: Any, devices: int) -> Any:
    return run_on_mesh(_mapped(answer), [whole], [_SPLIT], devices)


def _block_by_block(fn: Callable[[np.ndarray], np.ndarray], whole: np.ndarray, devices: int) -> np.ndarray:
    return np.concatenate([fn(block) for block in np.split(whole, devices)])


def _small_messages(trace: Callable[[Any, int], Any], advice: str) -> Technique:
    """`trace(answer, rows)` gives the jaxpr for so many rows in all."""

    def test(answer: Any, _: Rng) -> None:
        few, many = (largest_message(trace(answer, rows)) for rows in (400, 4000))
        require(
            many <= few,
            "The values are right, but the devices send one another too much: a collective carries "
            f"{few:,} numbers when there are 400 rows, and {many:,} when there are 4,000.",
            advice=advice,
        )

    return Technique("What a collective carries does not grow with the number of rows.", test)


def _held_cases(rng: Rng) -> Iterator[Case]:
    small, grid = np.arange(8.0).reshape(4, 2), {"x": 2, "y": 3}
    yield Case(array=small, spec=("x", None), sizes={"x": 2}, position={"x": 1})
    yield Case(
        array=rng.normal(size=(6, 6)),
        spec=("y", "x"),
        sizes=grid,
        position={"x": 1, "y": 0},
        think="Go by the names in `spec`. The mesh's first axis need not cut the array's first axis.",
    )
    yield Case(
        array=rng.normal(size=(2, 6, 3)), spec=(None, "y", None), sizes=grid, position={"x": 1, "y": 2}
    )
    yield Case(
        array=rng.normal(size=(4, 3)),
        spec=("x",),
        sizes=grid,
        position={"x": 0, "y": 1},
        think="This spec is shorter than the shape. The axes that it leaves out stay whole.",
    )


def _held(array: np.ndarray, spec: Any, sizes: Any, position: Any) -> np.ndarray:
    for axis, name in enumerate(spec):
        if name is not None:
            array = np.split(array, sizes[name], axis)[position[name]]
    return array


def _dealt(array: np.ndarray, spec: Any, sizes: Any, position: Any) -> np.ndarray:
    return array[tuple(slice(position[name], None, sizes[name]) if name else slice(None) for name in spec)]


block_held = Exercise(
    "block_held",
    level=1,
    task="""
        Do the work of a `NamedSharding` yourself, with no devices. `sizes` gives the length of each axis
        of a mesh, such as `{"x": 2, "y": 3}`, and `position` gives one device's place in it, such as
        `{"x": 1, "y": 0}`. `spec` is a tuple that means what a `PartitionSpec` means: each entry is the
        name of a mesh axis or `None`, and it may be shorter than the array's shape. Return the block of
        `array` that this device holds. Every cut comes out even.
    """,
    starter="""
        def block_held(array, spec, sizes, position):
            ...
    """,
    hints=[
        "Entry i of `spec` is about axis i of the array. Into how many pieces does it cut that axis?",
        "An entry `name` makes `sizes[name]` equal pieces, of which the device keeps number "
        "`position[name]`. `None` keeps the whole axis.",
        "Loop over `enumerate(spec)`. For each name, replace the array by one of the pieces from "
        "`jnp.split(array, sizes[name], axis)`.",
    ],
    values=[
        Values(
            _held_cases,
            _held,
            static=["spec", "sizes", "position"],
            think="Each name in `spec` cuts its axis into `sizes[name]` runs. Keep run `position[name]`.",
            mistakes=[
                Mistake(_dealt, "You dealt the rows out in turn, like cards. A block is one unbroken run."),
                Mistake(
                    lambda array, spec, sizes, position: _held(array, spec, sizes, dict.fromkeys(sizes, 0)),
                    "That is the first device's block. `position` says which one to keep.",
                ),
            ],
        )
    ],
    solution=Solution(
        code="""
            def block_held(array, spec, sizes, position):
                for axis, name in enumerate(spec):
                    if name is not None:
                        array = jnp.split(array, sizes[name], axis)[position[name]]
                return array
        """,
        why="""
            Each axis of the array is cut by itself. A mesh axis that `spec` does not name is never looked
            up, so the devices along it get the same block. That is all that replication means.
        """,
        other_way="""
            def block_held(array, spec, sizes, position):
                def run(length, name):
                    if name is None:
                        return slice(None)
                    step = length // sizes[name]
                    return slice(step * position[name], step * (position[name] + 1))

                return array[tuple(map(run, array.shape, spec))]
        """,
        contrast="Work out a slice for each axis, and index once. A real shard keeps these as its `.index`.",
    ),
)


def _match_cases(rng: Rng) -> Iterator[Case]:
    queries = np.array([[1.0, 0.0], [0.0, 1.0]])
    yield Case(
        queries=queries,
        gallery=np.array([[1.0, 5.0], [2.0, 0.0], [7.0, 1.0], [0.0, 3.0]]),
        devices=_devices(2),
    )
    yield Case(queries=rng.normal(size=(12, 3)), gallery=rng.normal(size=(8, 3)), devices=_devices(4))


def _match_on_mesh(answer: Any, queries: Any, gallery: Any, devices: int) -> Any:
    return run_on_mesh(answer, [queries, gallery], [_SPLIT, _SPLIT], devices)


def _shares_the_table(answer: Any, _: Rng) -> None:
    jaxpr, _result = trace_on_mesh(answer, [floats(400, 3), floats(800, 3)], [_SPLIT, _SPLIT], devices=4)
    require(
        largest_block(jaxpr) < 400 * 800,
        f"The values are right, but with 400 queries and 800 pictures, every device holds an array of "
        f"{largest_block(jaxpr):,} entries.",
        advice="That repeats the whole job on each of them. Keep one axis of the table of products split.",
    )
    require(
        "batch" in jaxpr.out_avals[0].sharding.spec,
        f"The values are right, but the result has the type {jaxpr.out_avals[0]}, which is not split.",
        advice="Which axis of the table survives the `max`? That is the one to split.",
    )


best_matches = Exercise(
    "best_matches",
    level=1,
    task="""
        `queries` (n, d) and `gallery` (m, d) hold flattened pictures. The rows of both are split over the
        Explicit axis `"batch"` of a mesh, which has been set with `jax.set_mesh`. For each query, return
        its greatest dot product with any picture in the gallery: shape (n,). The starter is right on one
        device, but on a mesh it raises a `ShardingTypeError`. Repair it, without naming a mesh or calling
        `device_put`: the check brings its own mesh. `PartitionSpec` is also called `jax.P`.
    """,
    starter="""
        def best_matches(queries, gallery):
            return (queries @ gallery.T).max(axis=1)
    """,
    hints=[
        "Write down the types of `queries` and `gallery.T`. What type would their product have?",
        "One mesh axis cannot cut both axes of the (n, m) table. Choose the one that the result needs.",
        'Use `jnp.dot` with `out_sharding=jax.P("batch", None)`, or first `jax.reshard` the gallery.',
    ],
    values=[
        Values(
            _match_cases,
            lambda queries, gallery, devices: np.array([max(gallery @ query) for query in queries]),
            call=_match_on_mesh,
            rule=_ANY_MESH,
            think="Entry i is the greatest of `queries[i] @ picture`, over the whole gallery.",
            mistakes=[
                Mistake(
                    lambda queries, gallery, devices: np.concatenate(
                        [
                            (some @ near.T).max(axis=1)
                            for some, near in zip(
                                np.split(queries, devices), np.split(gallery, devices), strict=True
                            )
                        ]
                    ),
                    "Each query met only the part of the gallery that is on its own device.",
                ),
                Mistake(
                    lambda queries, gallery, devices: (queries @ gallery.T).max(axis=0),
                    "You found the best query for each picture. Which axis should `max` remove?",
                ),
            ],
        )
    ],
    advice={
        "illegally sharded": "One mesh axis cannot cut both axes of the table. Say which to keep split, with "
        "`out_sharding=` or `jax.reshard`.",
        r"(?i)context mesh|device_put": "The check's mesh is not the notebook's, and has no real devices "
        "for `place` or `device_put` to use. Move an array with `jax.reshard`, and name no `mesh`.",
    },
    techniques=[
        Technique(
            "Going by the types, no device holds the whole (n, m) table, and the result is split over "
            '`"batch"`.',
            _shares_the_table,
        )
    ],
    solution=Solution(
        code="""
            def best_matches(queries, gallery):
                return (queries @ jax.reshard(gallery, jax.P()).T).max(axis=1)
        """,
        why="""
            Every query must meet every picture, so something has to travel. Once each device has the whole
            gallery, it makes its own rows of the table, and their `max` needs no communication.
        """,
        other_way="""
            def best_matches(queries, gallery):
                table = jnp.dot(queries, gallery.T, out_sharding=jax.P(None, "batch"))
                return jax.reshard(table.max(axis=1), jax.P("batch"))
        """,
        contrast="Split the table's columns, so that the queries travel. That is better for a huge gallery.",
    ),
)


def _standardise_cases(rng: Rng) -> Iterator[Case]:
    yield Case(xs=np.array([[0.0], [2.0], [6.0], [8.0]]), devices=_devices(2))
    for rows, columns, devices in [(3, 2, 3), (20, 3, 4)]:
        steps = rng.permuted(np.tile(np.linspace(-2, 2, rows)[:, None], columns), axis=0)
        yield Case(xs=steps + rng.uniform(-0.5, 0.5, (rows, columns)), devices=_devices(devices))


def _standardised(xs: np.ndarray) -> np.ndarray:
    return (xs - xs.mean(axis=0)) / xs.std(axis=0)


def _spread_within_blocks(xs: np.ndarray, devices: int) -> np.ndarray:
    return (xs - xs.mean(axis=0)) / np.sqrt(np.mean([part.var(axis=0) for part in np.split(xs, devices)], 0))


standardise_block = Exercise(
    "standardise_block",
    level=2,
    task="""
        The rows of `xs`, of shape (n, d), are split evenly over the mesh axis `"batch"`. Write the function
        that `shard_map` runs on each `block`, with `P("batch")` for both `in_specs` and `out_specs`, so that
        the whole result is `(xs - xs.mean(axis=0)) / xs.std(axis=0)`. No column of `xs` is constant.
    """,
    starter="""
        def standardise_block(block):
            ...
    """,
    hints=[
        "Which two rows of d numbers does a device need, that it cannot work out alone?",
        "The blocks are equally long, so the `pmean` of their means is the true mean. The variance is a "
        "mean too: of the squared distances from the *true* mean.",
        'Subtract `jax.lax.pmean(block.mean(axis=0), "batch")`. Then take the same kind of mean of the '
        "squares of what is left, and divide by its root.",
    ],
    values=[
        Values(
            _standardise_cases,
            lambda xs, devices: _standardised(xs),
            call=_on_blocks,
            shown="shard_map(standardise_block)(xs)",
            rule=_ANY_MESH,
            think="Both the mean and the standard deviation are those of all n rows, column by column.",
            mistakes=[
                Mistake(
                    lambda xs, devices: _block_by_block(_standardised, xs, devices),
                    "Each device used the statistics of its own block. It needs those of all the rows.",
                ),
                Mistake(
                    _spread_within_blocks,
                    "You averaged each block's spread about its own mean, which misses how far the blocks "
                    "are from one another. Measure from the mean of all the rows.",
                ),
            ],
        )
    ],
    advice=_AXIS_ADVICE,
    techniques=[
        _small_messages(
            lambda answer, rows: trace_on_mesh(_mapped(answer), [floats(rows, 3)], [_SPLIT], 4)[0],
            "Reduce the block to one row first, and send only that.",
        )
    ],
    solution=Solution(
        code="""
            def standardise_block(block):
                centred = block - jax.lax.pmean(block.mean(axis=0), "batch")
                variance = jax.lax.pmean((centred**2).mean(axis=0), "batch")
                return centred / jnp.sqrt(variance)
        """,
        why="""
            A mean over all the rows is a mean within the block, and then a mean over the devices. The
            variance needs the true mean first, so there are two collectives, of d numbers each.
        """,
        other_way="""
            def standardise_block(block):
                means, variances = jax.lax.all_gather((block.mean(axis=0), block.var(axis=0)), "batch")
                variance = variances.mean(axis=0) + means.var(axis=0)
                return (block - means.mean(axis=0)) / jnp.sqrt(variance)
        """,
        contrast="Swap summaries once. The variance is that within the blocks plus that between them.",
    ),
)


def _total_cases(rng: Rng) -> Iterator[Case]:
    yield Case(xs=np.array([1.0, 2.0, 10.0, 20.0, 100.0, 200.0]), devices=_devices(3))
    for rows, devices in [(3, 1), (20, 5)]:
        yield Case(xs=rng.uniform(0.5, 2, rows), devices=_devices(devices))


def _with_offsets(xs: np.ndarray, devices: int, offsets: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    blocks = xs.reshape(devices, -1)
    return (blocks.cumsum(axis=1) + offsets(blocks.sum(axis=1))[:, None]).ravel()


cumsum_block = Exercise(
    "cumsum_block",
    level=2,
    task="""
        The rows of `xs`, of shape (n,), are split evenly over the mesh axis `"batch"`, and `jnp.cumsum`
        refuses an axis that is split. Write the function that `shard_map` runs on each `block`, with
        `P("batch")` for both `in_specs` and `out_specs`, so that the whole result is the running total
        of `xs`.
    """,
    starter="""
        def cumsum_block(block):
            ...
    """,
    hints=[
        "Suppose that each device takes the running total of its own block. What is device 2 missing?",
        "One number: the sum of the blocks before its own. `all_gather` can give it every block's sum, "
        "and `axis_index` says which come before.",
        "The index is traced, so you cannot slice with it. Keep the sums where `jnp.arange(len(sums))` is "
        "less than the index, and add them to `jnp.cumsum(block)`.",
    ],
    values=[
        Values(
            _total_cases,
            lambda xs, devices: np.cumsum(xs),
            call=_on_blocks,
            shown="shard_map(cumsum_block)(xs)",
            rule=_ANY_MESH,
            think="Each device needs its own running total, plus the sum of all the earlier blocks.",
            mistakes=[
                Mistake(
                    lambda xs, devices: _block_by_block(np.cumsum, xs, devices),
                    "The total starts again on every device. Each must add what came before its block.",
                ),
                Mistake(
                    lambda xs, devices: _with_offsets(xs, devices, np.cumsum),
                    "Each device counted its own block twice. Add only the blocks strictly before it.",
                ),
                Mistake(
                    lambda xs, devices: _with_offsets(xs, devices, lambda sums: np.append(0, sums[:-1])),
                    "Each device added only its neighbour's sum. It needs those of all the earlier blocks.",
                ),
            ],
        )
    ],
    advice={
        **_AXIS_ADVICE,
        "IndexError|TracerBoolConversionError": "All the devices run one program, so `axis_index` is traced. "
        "It cannot end a slice or steer an `if`. Select with `jnp.where`.",
    },
    techniques=[
        _small_messages(
            lambda answer, rows: trace_on_mesh(_mapped(answer), [floats(rows)], [_SPLIT], 4)[0],
            "The other devices need to know only one number about this block.",
        )
    ],
    solution=Solution(
        code="""
            def cumsum_block(block):
                sums = jax.lax.all_gather(block.sum(), "batch")
                earlier = jnp.arange(len(sums)) < jax.lax.axis_index("batch")
                return jnp.cumsum(block) + jnp.where(earlier, sums, 0).sum()
        """,
        why="""
            All that a block means to those after it is its sum, so each device sends one number, however
            long the data. No device waits for another's running total.
        """,
        other_way="""
            def cumsum_block(block):
                count = jax.lax.axis_size("batch")
                to_the_next = [(i, i + 1) for i in range(count - 1)]
                before = 0.0
                for _ in range(count - 1):
                    before = jax.lax.ppermute(before + block.sum(), "batch", to_the_next)
                return jnp.cumsum(block) + before
        """,
        contrast="Hand the total down the line. Device 0 is sent nothing, so `ppermute` gives it zero.",
    ),
)

_RIDGE_SPECS = (_WHOLE, _SPLIT, _SPLIT, _SPLIT)


def _ridge_cases(rng: Rng) -> Iterator[Case]:
    xs, ys = np.array([[1.0], [2.0], [3.0], [4.0]]), np.array([1.0, 0.0, 2.0, 1.0])
    yield Case(w=np.array([1.0]), xs=xs, ys=ys, weights=np.ones(4), devices=_devices(2))
    for weights, think in [
        (rng.uniform(0.5, 1, 6) * [1, 1, 3, 3, 9, 9], "Here some devices have more weight than others."),
        (
            rng.uniform(0.5, 1, 6) * [1, 1, 1, 0, 0, 0],
            "Here one device has no weight, so its own mean is 0/0.",
        ),
    ]:
        w, xs, ys = rng.uniform(0.5, 1, 2), rng.uniform(0.5, 1, (6, 2)), rng.uniform(-2, 0, 6)
        advice = f"{think} Add up the weights over all the devices before you divide."
        yield Case(w=w, xs=xs, ys=ys, weights=weights, devices=_devices(3), think=advice)


def _ridge_on_mesh(answer: Any, w: Any, xs: Any, ys: Any, weights: Any, devices: int) -> Any:
    return run_on_mesh(_mapped(answer, _RIDGE_SPECS, _WHOLE), [w, xs, ys, weights], _RIDGE_SPECS, devices)


def _trace_ridge(answer: Any, rows: int) -> Any:
    args = [floats(3), floats(rows, 3), floats(rows), floats(rows)]
    return trace_on_mesh(_mapped(answer, _RIDGE_SPECS, _WHOLE), args, _RIDGE_SPECS, 4)[0]


def _misfit_slope(w: np.ndarray, xs: np.ndarray, ys: np.ndarray, weights: np.ndarray) -> np.ndarray:
    slopes = [2 * (x @ w - y) * x for x, y in zip(xs, ys, strict=True)]
    return np.average(slopes, axis=0, weights=weights)


def _mean_of_slopes(w: Any, xs: Any, ys: Any, weights: Any, devices: int) -> np.ndarray:
    blocks = zip(*(np.split(array, devices) for array in (xs, ys, weights + 1e-30)), strict=True)
    return np.mean([_misfit_slope(w, *block) for block in blocks], axis=0) + w


ridge_gradient = Exercise(
    "ridge_gradient",
    level=2,
    task="""
        A linear model's loss is a weighted mean over all the rows, plus a penalty:
        `sum(weights * (xs @ w - ys) ** 2) / sum(weights) + sum(w**2) / 2`. Return its gradient with respect
        to `w`, from inside `shard_map`. `w`, of shape (d,), and the result have the spec `P()`. `xs` (n, d),
        `ys` (n,) and `weights` (n,) have `P("batch")`, so you get a block of each. No weight is negative and
        some are positive, but a whole block's may be zero. The starter is right on one device. On several
        it runs without complaint, and is wrong in more than one way. Repair it.
    """,
    starter="""
        def ridge_gradient(w, xs, ys, weights):
            def loss(w):
                return jnp.sum(weights * (xs @ w - ys) ** 2) / jnp.sum(weights) + jnp.sum(w**2) / 2

            return jax.lax.psum(jax.grad(loss)(w), "batch")
    """,
    hints=[
        "All the devices share `w`. What does `grad` do about that, before the `psum` is reached?",
        "Make `loss` return the loss of the whole data set, the same on every device. Then its gradient "
        "needs nothing more.",
        "Inside `loss`, `psum` the weighted errors and the weights separately, divide, and add the penalty "
        "once. Remove the `psum` around the gradient.",
    ],
    values=[
        Values(
            _ridge_cases,
            lambda w, xs, ys, weights, devices: _misfit_slope(w, xs, ys, weights) + w,
            call=_ridge_on_mesh,
            shown="shard_map(ridge_gradient)(w, xs, ys, weights)",
            rule=_ANY_MESH,
            think="Make the function that you differentiate return the loss of all the rows.",
            mistakes=[
                Mistake(
                    lambda w, xs, ys, weights, devices: devices**2 * (_misfit_slope(w, xs, ys, weights) + w),
                    "This is too large by the square of the number of devices. `grad` has already added up "
                    "their gradients, and a `psum` adds that up again.",
                ),
                Mistake(
                    lambda w, xs, ys, weights, devices: devices * (_misfit_slope(w, xs, ys, weights) + w),
                    "This is too large by the number of devices. The gradient for a shared `w` is already "
                    "summed over them: a `psum` of it multiplies it, and a `pmean` of it changes nothing.",
                ),
                Mistake(
                    lambda w, xs, ys, weights, devices: devices * _misfit_slope(w, xs, ys, weights) + w,
                    "The penalty's part is right, and the rest is too large by the number of devices. The "
                    "gradient for a shared `w` is already summed over them, so it needs no `psum`.",
                ),
                Mistake(
                    lambda w, xs, ys, weights, devices: _misfit_slope(w, xs, ys, weights) + devices * w,
                    "The penalty is counted once for each device. Add it after the `psum`.",
                ),
                Mistake(
                    _mean_of_slopes,
                    "You took a mean of the devices' means, but their weights are unequal. Add up the "
                    "errors and the weights separately, and then divide.",
                ),
            ],
        )
    ],
    advice={
        **_AXIS_ADVICE,
        "require replication": "The result must be the same on every device, and JAX must be able to tell. "
        "Whatever comes from a block needs a `psum`.",
    },
    techniques=[_small_messages(_trace_ridge, "Leave the rows where they are, and send only sums.")],
    solution=Solution(
        code="""
            def ridge_gradient(w, xs, ys, weights):
                def loss(w):
                    errors = jax.lax.psum(jnp.sum(weights * (xs @ w - ys) ** 2), "batch")
                    return errors / jax.lax.psum(jnp.sum(weights), "batch") + jnp.sum(w**2) / 2

                return jax.grad(loss)(w)
        """,
        why="""
            `loss` is now the true loss, so its gradient is the true gradient. The penalty joins after the
            `psum`, and is counted once. Nothing is divided by one device's weight, which may be zero.
        """,
        other_way="""
            def ridge_gradient(w, xs, ys, weights):
                slope, total = jax.lax.psum((2 * (weights * (xs @ w - ys)) @ xs, weights.sum()), "batch")
                return slope / total + w
        """,
        contrast="Differentiate by hand. With no `grad` to add up the devices' shares, you `psum` them.",
    ),
)


def _rank_cases(rng: Rng) -> Iterator[Case]:
    yield Case(scores=np.array([5.0, 1.0, 4.0, 9.0, 2.0, 7.0]), devices=_devices(3))
    yield Case(scores=rng.permutation(np.arange(3.0)), devices=_devices(1))
    yield Case(scores=rng.permutation(np.arange(20.0) // 2), devices=_devices(5))


def _ranks(scores: np.ndarray) -> np.ndarray:
    return np.array([np.sum(scores < score) for score in scores])


def _ranks_missing_a_block(scores: np.ndarray, devices: int, shift: int) -> np.ndarray:
    blocks = scores.reshape(devices, -1)
    return _ranks(scores) - (np.roll(blocks, shift, axis=0)[:, None, :] < blocks[:, :, None]).sum(2).ravel()


def _one_block_at_a_time(answer: Any, _: Rng) -> None:
    carried = largest_message(trace_on_mesh(_mapped(answer), [floats(800)], [_SPLIT], devices=8)[0])
    require(
        carried <= 200,
        f"The values are right, but with 8 blocks of 100 scores, a collective carries {carried:,}.",
        advice="Let the blocks visit one at a time. `ppermute` hands each to the next device.",
    )


rank_block = Exercise(
    "rank_block",
    level=3,
    task="""
        `scores`, of shape (n,), is split evenly over the mesh axis `"batch"`, and is too long to gather on
        one device. A score's *rank* is the number of scores, on any device, that are strictly smaller.
        Write the function that `shard_map` runs on each `block`, with `P("batch")` for both `in_specs` and
        `out_specs`, so that the whole result is the rank of every score, as an integer. Scores may be equal.
    """,
    starter="""
        def rank_block(block):
            ...
    """,
    hints=[
        "A rank is a sum of counts, one for each block. Must a device see all the blocks at the same time?",
        "Seat the devices in a ring. Each keeps its own block, counts against a visiting block, and hands "
        "the visitor on. At first, the visitor is its own block.",
        'With `count = jax.lax.axis_size("batch")`, the ring is `[(i, (i + 1) % count) for i in '
        "range(count)]`. Loop `count` times: add `(visitor < block[:, None]).sum(axis=1)`, and `ppermute`.",
    ],
    values=[
        Values(
            _rank_cases,
            lambda scores, devices: _ranks(scores),
            call=_on_blocks,
            shown="shard_map(rank_block)(scores)",
            rule=_ANY_MESH,
            rtol=0,
            atol=0,
            think="Every block must be counted against every block, itself included, exactly once.",
            mistakes=[
                Mistake(
                    lambda scores, devices: _block_by_block(_ranks, scores, devices),
                    "These are the ranks within each block. The other devices' scores count too.",
                ),
                Mistake(
                    lambda scores, devices: np.array([np.sum(scores <= score) for score in scores]),
                    "You counted equal scores, and so each score itself. Count only the smaller ones.",
                ),
                Mistake(
                    lambda scores, devices: _ranks_missing_a_block(scores, devices, 0),
                    "No device counted its own block.",
                ),
                Mistake(
                    lambda scores, devices: _ranks_missing_a_block(scores, devices, -1),
                    "Each device missed one neighbour's block. Does your loop stop a step early?",
                ),
            ],
        )
    ],
    advice={
        **_AXIS_ADVICE,
        "manual axis types|varying manual": "A loop's carry must keep its type, and varying from device to "
        'device is part of that. Start from `jax.lax.pcast(zeros, "batch", to="varying")`.',
    },
    techniques=[Technique("No collective carries more numbers than two blocks hold.", _one_block_at_a_time)],
    solution=Solution(
        code="""
            def rank_block(block):
                count = jax.lax.axis_size("batch")
                ring = [(i, (i + 1) % count) for i in range(count)]
                ranks, visitor = 0, block
                for _ in range(count):
                    ranks += (visitor < block[:, None]).sum(axis=1)
                    visitor = jax.lax.ppermute(visitor, "batch", ring)
                return ranks
        """,
        why="""
            In `count` steps round the ring, every block visits every device once, and no device holds more
            than its own and one visitor. Large matrix products are spread over devices in the same way.
        """,
        other_way="""
            def rank_block(block):
                me = jax.lax.axis_index("batch")

                def take_turn(speaker, ranks):
                    heard = jax.lax.psum(jnp.where(me == speaker, block, 0), "batch")
                    return ranks + jnp.searchsorted(jnp.sort(heard), block)

                start = jax.lax.pcast(jnp.zeros(len(block), int), "batch", to="varying")
                return jax.lax.fori_loop(0, jax.lax.axis_size("batch"), take_turn, start)
        """,
        contrast="""
            The devices take turns to tell all the others, by a `psum` to which the rest add zeros. A loop's
            carry must keep its type, so `pcast` marks the starting zeros as varying.
        """,
    ),
)

EXERCISES = [block_held, best_matches, standardise_block, cumsum_block, rank_block, ridge_gradient]
