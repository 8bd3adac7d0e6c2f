from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.chapters.sharding._abstract_mesh import largest_block, run_on_mesh, trace_on_mesh
from jaxbook.checking import Case, Exercise, Mistake, Raised, Technique, Values, floats, hard, require

from ..shared import ANY_MESH, SPLIT, device_count


def _match_cases(rng: np.random.Generator) -> Iterator[Case]:
    queries, gallery = np.eye(2), np.array([[1.0, 5.0], [2.0, 0.0], [7.0, 1.0], [0.0, 3.0]])
    yield (first := Case(queries=queries, gallery=gallery, devices=device_count(2)))
    # The last picture of each block is bright, so that it is the best for some query.
    many = rng.uniform(-1, 1, (3 * 257, 3))
    many[256::257] = 9 * np.eye(3)
    yield Case(queries=rng.normal(size=(12, 3)), gallery=many, devices=device_count(3))
    think = "Here there is one query, one picture and one device."
    yield Case(queries=np.array([[2.0]]), gallery=np.array([[3.0]]), devices=device_count(1), think=think)
    opposed = {"queries": 2.0**20 * np.array([[1.0, 2.0], [3.0, 0.5]]), "gallery": -(2.0**20) * (gallery + 1)}
    yield hard.vary(first, opposed, "Here every dot product is negative, and very large.")
    yield from hard.scales(first, "queries", "gallery", power=2, factors=[2.0**-20])


def _match_on_mesh(answer: Any, queries: Any, gallery: Any, devices: int) -> Any:
    return run_on_mesh(answer, [queries, gallery], [SPLIT, SPLIT], devices)


def _shares_the_table(answer: Any, _: np.random.Generator) -> None:
    jaxpr, _result = trace_on_mesh(answer, [floats(400, 3), floats(800, 3)], [SPLIT, SPLIT], devices=4)
    require(
        largest_block(jaxpr) < 400 * 800,
        f"The values are right, but with 400 queries and 800 pictures, every device holds an array of "
        f"{largest_block(jaxpr):,} entries.",
        advice="That is as large as the whole table of products. Keep one axis of the table split.",
    )
    require(
        "batch" in jaxpr.out_avals[0].sharding.spec,
        f"The values are right, but the result has the type {jaxpr.out_avals[0]}, which is not split.",
        advice="The result has an entry for each query, so it should be split as the queries are.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        `queries` (n, d) and `gallery` (m, d) hold flattened pictures. The rows of both are split over the
        Explicit axis `"batch"` of a mesh, which has been set with `jax.set_mesh`. For each query, return its
        greatest dot product with any picture in the gallery: shape (n,). The starter is right on one device,
        but on a mesh it raises a `ShardingTypeError`. Repair it, without naming a mesh or calling
        `device_put`: the check brings its own mesh. `PartitionSpec` is also called `jax.P`.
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
            rule=ANY_MESH,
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
                    "That is the best product for each picture, and not for each query. Which axis should "
                    "`max` remove?",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "illegally sharded"
        ): "One mesh axis cannot cut both axes of the table. Say which to keep split, with "
        "`out_sharding=` or `jax.reshard`.",
        Raised.matching(
            r"(?i)context mesh|device_put"
        ): "The check's mesh is not the notebook's, and has no real devices "
        "for `place` or `device_put` to use. Move an array with `jax.reshard`, and name no `mesh`.",
    },
    techniques=[
        Technique(
            "Going by the types, no device holds the whole (n, m) table, and the result is split over "
            '`"batch"`.',
            _shares_the_table,
        )
    ],
)
