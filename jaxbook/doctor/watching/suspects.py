"""Follow suspect entries through a program, to see whether they matter.

`jnp.where(i < n, x[i], 0)` reads out of bounds and is right. So a detector only marks the entries
that it doubts, and they count if they reach the result, go to Python or steer a branch.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from ..report import Finding
from ..sites import Place, UserCode
from ..values import as_numpy, contents, is_key, parts
from .events import Detector, Marks, Step

Mask = np.ndarray
_REARRANGING = frozenset(
    ("broadcast_in_dim", "reshape", "squeeze", "transpose", "rev", "slice", "concatenate", "pad")
    + ("split", "stack", "unstack", "tile", "row", "rows")
)
_DATA_INPUTS = {"gather": 1, "dynamic_slice": 1, "dynamic_update_slice": 2}
_MIXING = (
    "axis",
    "dimension",
    "dimension_numbers",
    "fft_type",
    "window_dimensions",
    "jaxpr",
    "jaxprs",
    "lower",
)
_LONG_LIVED = 200


@dataclass(eq=False)
class _Delivery:
    """The values that one operation handed to Python."""

    unused: dict[int, list[Place]]
    touched: bool = False


class Suspicion(Detector):
    """A detector whose findings count only if the entries that it marks turn out to matter."""

    def __init__(self, user_code: UserCode, fallback: Place) -> None:
        super().__init__(user_code, fallback)
        self._masks: Marks[dict[Place, Mask]] = Marks()
        self._suspects: dict[Place, tuple[Finding, int]] = {}
        self._confirmed: set[Place] = set()
        self._deliveries: list[_Delivery] = []
        self._delivered: Marks[_Delivery] = Marks()
        self._clock = 0

    def inspect(self, step: Step) -> None:
        """Call `suspect` if this operation may be wrong."""
        raise NotImplementedError

    def excuses(self, step: Step) -> bool:
        """Whether this use of a doubtful value shows that it was meant."""
        return False

    def suspect(self, value: Any, mask: Mask, finding: Finding) -> None:
        """Doubt these entries of a value."""
        place = Place(finding.file, finding.line)
        self._suspects.setdefault(place, (finding, self._clock))
        if place not in self._confirmed:
            masks = self._masks.get(value) or {}
            self._masks[value] = masks | {
                place: np.broadcast_to(mask, np.shape(value)) | masks.get(place, False)
            }

    def stepped(self, step: Step) -> None:
        self._clock += 1
        if self._masks:
            self._follow(step)
        self.inspect(step)

    def _follow(self, step: Step) -> None:
        for value in step.inputs:
            if delivery := self._delivered.get(value):
                delivery.touched = True
                delivery.unused.pop(id(value), None)
        marks = [self._masks.get(value) or {} for value in step.inputs]
        for place in {place for mark in marks for place in mark} - self._confirmed:
            # A guard stands close to what it guards, so a doubt that has lasted this long has none.
            lasting = self._clock - self._suspects[place][1] > _LONG_LIVED
            if step.name == "branch" or (step.name == "unseen" and lasting):
                self._confirmed.add(place)
            elif step.name != "unseen" and not self.excuses(step):
                masks = [
                    mark.get(place, np.zeros(np.shape(v), bool))
                    for mark, v in zip(marks, step.inputs, strict=True)
                ]
                for output, mask in zip(step.outputs, _spread(step, masks), strict=True):
                    if mask.any():
                        self._masks[output] = (self._masks.get(output) or {}) | {place: mask}

    def delivered(self, outputs: Sequence[Any]) -> None:
        unused = {id(value): list(masks) for value in outputs if (masks := self._masks.get(value))}
        if unused:
            self._deliveries.append(_Delivery(unused))
            for value in outputs:
                self._delivered[value] = self._deliveries[-1]

    def findings(self, result: Any) -> Iterable[Finding]:
        leaves = result_leaves(result)
        went_through_python = not leaves or not all(isinstance(leaf, jax.Array) for leaf in leaves)
        for leaf in leaves:
            self._confirmed.update(self._masks.get(leaf) or ())
        for delivery in self._deliveries:
            if went_through_python or not delivery.touched:
                self._confirmed.update(place for places in delivery.unused.values() for place in places)
        return [finding for place, (finding, _) in self._suspects.items() if place in self._confirmed]


def result_leaves(result: Any) -> list[Any]:
    """The values in a result, whether or not it is a pytree."""
    ends = [value for value in contents(result).values() if not parts(value, 1)]
    return [leaf for value in ends for leaf in jax.tree.leaves(value)]


def _spread(step: Step, masks: list[Mask]) -> Sequence[Mask]:
    """Which entries of an operation's outputs depend on the marked entries of its inputs."""
    name, shapes = step.name, [np.shape(value) for value in step.outputs]
    data = len(masks) if name in _REARRANGING else _DATA_INPUTS.get(name, 0)
    if name == "skip":
        return masks
    if step.rerun and data and not any(mask.any() for mask in masks[data:]):
        moved = step.rerun(*(mask.astype(np.float32) for mask in masks[:data]), *step.inputs[data:])
        return [np.asarray(each) == 1 for each in moved]
    if name == "select_n":
        choice = np.broadcast_to(np.asarray(step.inputs[0]), shapes[0])
        return [np.select([choice == n for n in range(len(masks) - 1)], masks[1:], False) | masks[0]]
    if name in ("mul", "and", "or", "dot_general"):
        return [_spread_product(step, masks)]
    if "axes" in step.params and len(masks) == 1:
        return [masks[0].any(axis=tuple(step.params["axes"])).reshape(shape) for shape in shapes]
    if name.startswith("scatter") and not masks[1].any():
        array, updates = (mask.astype(np.float32) for mask in masks[::2])
        numbers, mode = step.params["dimension_numbers"], step.params["mode"]
        return [np.asarray(jax.lax.scatter_add(array, step.inputs[1], updates, numbers, mode=mode)) > 0]
    mixes = any(key in step.params for key in _MIXING) or any(map(is_key, step.inputs))
    if not mixes and len(shapes) == 1 and all(_fits(mask.shape, shapes[0]) for mask in masks):
        return [np.logical_or.reduce([np.broadcast_to(mask, shapes[0]) for mask in masks])]
    return [_spread_by_row(masks, shape, "vmap" in step.origin.name_stack) for shape in shapes]


def _fits(shape: tuple[int, ...], target: tuple[int, ...]) -> bool:
    return not shape or (
        len(shape) == len(target) and all(n in (1, m) for n, m in zip(shape, target, strict=True))
    )


def _spread_product(step: Step, masks: list[Mask]) -> Mask:
    """Multiplying by a trusted zero is as good a guard as `where`, unless that leaves a NaN."""
    a, b = (as_numpy(value) for value in step.inputs)
    if step.name == "or":
        a, b = (~value if value.dtype == bool else np.ones_like(value) for value in (a, b))
    counts = [(a != 0) | masks[0], (b != 0) | masks[1]]
    output = as_numpy(step.outputs[0])
    if step.name == "dot_general":
        dimensions = step.params["dimension_numbers"]
        pairs = ((masks[0], counts[1]), (counts[0], masks[1]))
        reached = sum(jax.lax.dot_general(jnp.float32(x), jnp.float32(y), dimensions) for x, y in pairs)
        return (np.asarray(reached) > 0) | (output != output)
    return (masks[0] | masks[1]) & ((counts[0] & counts[1]) | (output != output))


def _spread_by_row(masks: list[Mask], shape: tuple[int, ...], batched: bool) -> Mask:
    """All of the output, except that under `vmap` one row cannot affect another."""
    marked = [mask for mask in masks if mask.any()]
    if not (batched and shape and all(mask.shape[:1] == shape[:1] for mask in marked)):
        return np.ones(shape, bool)
    rows = np.logical_or.reduce([mask.reshape(len(mask), -1).any(axis=1) for mask in marked])
    return np.broadcast_to(rows.reshape(-1, *[1] * (len(shape) - 1)), shape)
