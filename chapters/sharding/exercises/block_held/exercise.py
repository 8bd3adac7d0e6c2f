from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Values, hard


def _held_cases(rng: np.random.Generator) -> Iterator[Case]:
    small, grid = np.arange(8.0).reshape(4, 2), {"x": 2, "y": 3}
    yield (first := Case(array=small, spec=("x", None), sizes={"x": 2}, position={"x": 1}))
    yield Case(
        array=rng.normal(size=(6, 6)),
        spec=("y", "x"),
        sizes=grid,
        position={"x": 1, "y": 0},
        think="Here the mesh's first axis cuts the array's second axis. The names in `spec` say which cuts "
        "which.",
    )
    position = {"spare": 0, "model": 2, "data": 1}  # An `Arg` keeps this order, where a pytree is sorted.
    yield Case(
        array=rng.normal(size=(2, 3, 8)),
        spec=(None, "model", "data"),
        sizes={"data": 4, "model": 3, "spare": 2},
        position=Arg(position, position),
        think="Here the mesh has other names, which `sizes` and `position` list in different orders. One "
        "axis of the block has length 1.",
    )
    yield Case(
        array=rng.normal(size=(4, 3)),
        spec=("x",),
        sizes=grid,
        position={"x": 0, "y": 1},
        think="This spec is shorter than the shape. The axes that it leaves out stay whole.",
    )
    yield hard.vary(first, {"spec": ()}, "Here `spec` is empty, so every device holds the whole array.")
    yield hard.vary(
        first,
        {"sizes": {"x": 1}, "position": {"x": 0}},
        "Here the mesh has only one device, which holds the whole array.",
    )
    yield from hard.scales(first, "array", power=1)
    odd = np.array([[np.nan, np.inf], [1.0, 2.0], [-3e6, np.nan], [0.5, -np.inf]])
    yield hard.vary(
        first, {"array": odd}, "Here the array holds NaN and infinity, which are moved like any other value."
    )
    yield hard.vary(
        first,
        {"array": 2**24 + np.arange(8).reshape(4, 2)},
        "Here the array holds integers that float32 cannot.",
    )


def _held(array: np.ndarray, spec: Any, sizes: Any, position: Any) -> np.ndarray:
    for axis, name in enumerate(spec):
        if name is not None:
            array = np.split(array, sizes[name], axis)[position[name]]
    return array


def _dealt(array: np.ndarray, spec: Any, sizes: Any, position: Any) -> np.ndarray:
    return array[tuple(slice(position[name], None, sizes[name]) if name else slice(None) for name in spec)]


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Do the work of a `NamedSharding` yourself, with no devices. `sizes` gives the length of each axis of a
        mesh, such as `{"x": 2, "y": 3}`, and `position` gives one device's place in it, such as
        `{"x": 1, "y": 0}`. `spec` is a tuple that means what a `PartitionSpec` means: each entry is the name
        of a mesh axis or `None`, and it may be shorter than the array's shape. Return the block of `array`
        that this device holds. Its entries may be NaN or infinite. Every cut comes out even.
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
                Mistake(
                    _dealt, "Those entries are dealt out in turn, like cards. A block is one unbroken run."
                ),
                Mistake(
                    lambda array, spec, sizes, position: _held(array, spec, sizes, dict.fromkeys(sizes, 0)),
                    "That is the first device's block. `position` says which one to keep.",
                ),
            ],
        )
    ],
)
