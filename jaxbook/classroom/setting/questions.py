"""An exercise as plain data: its public source, and the expected results for one seed.

That is all that a hand-out or a grader needs, and it holds neither a reference nor a solution.
"""

import hashlib
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import jax
import numpy as np

from ...checking import AnswerKey, Case, Exercise, Trial, decode_result, encode_reference
from ...errors import summarise_error
from ..refusal import Refusal
from .declarations import Declaration
from .withholding import build, public_source


class OtherInputs(RuntimeError):
    """The seed no longer gives the inputs that the expected results belong to."""


@dataclass(frozen=True)
class Question:
    """Hand-outs store these fields, so they are a format."""

    name: str
    source: str
    seed: int
    key: list[list[dict[str, Any]]]
    """By `Values` and case: a checksum of the `inputs`, the `expected` result, and the `mistaken` ones."""

    def exercise(self) -> Exercise:
        """The exercise, which can be checked on this question's seed and no other."""
        return replace(build(self.source), answer_key=_RecordedKey(self.key))


@dataclass(frozen=True)
class _RecordedKey(AnswerKey):
    """Looks results up, in place of running the references."""

    entries: list[list[dict[str, Any]]] = field(repr=False)

    def expected(self, trial: Trial) -> Any:
        return decode_result(self._entry(trial)["expected"])

    def mistaken(self, trial: Trial) -> Iterator[tuple[Any, str]]:
        return ((decode_result(result), message) for result, message in self._entry(trial)["mistaken"])

    def _entry(self, trial: Trial) -> dict[str, Any]:
        group, number = trial.position
        for entry in self.entries[group][number : number + 1]:
            if math.isclose(entry["inputs"], _checksum(trial.case), rel_tol=1e-4):
                return entry
        raise OtherInputs(
            "This NumPy draws other numbers from a seed than your instructor's did, so the self-check "
            "cannot run. Install the version of NumPy that your course uses. Grading is not affected."
        )


def record(declaration: Declaration, seed: int) -> Question:
    """Run the references on the inputs from this seed, and keep only what they give."""
    exercise, source = declaration.exercise, public_source(declaration)
    try:
        key = [[_entry(trial) for trial in trials] for trials in trials_of(exercise, seed)]
    except Exception as error:
        raise Refusal(
            f"The cases or the reference of {exercise.name!r} raised {summarise_error(error, 2)}"
        ) from None
    return Question(exercise.name, source, seed, json.loads(json.dumps(key)))


def trials_of(exercise: Exercise, seed: int | np.random.Generator) -> list[list[Trial]]:
    """The trials of each `Values`, as an assignment's check draws them from this seed."""
    with jax.enable_x64(False):
        return list(exercise.trials(np.random.default_rng(seed)))


def seed_for(secret: str, name: str) -> int:
    """One exercise's seed. The student's process sees it, and cannot work back to the secret."""
    return int.from_bytes(hashlib.sha256(f"{secret}\n{name}".encode()).digest()[:8]) | 1


def _entry(trial: Trial) -> dict[str, Any]:
    key = AnswerKey()
    with jax.enable_x64(False):
        expected = encode_reference(key.expected(trial))
        mistaken = [[encode_reference(result, whole=False), text] for result, text in key.mistaken(trial)]
    return {"inputs": _checksum(trial.case), "expected": expected, "mistaken": mistaken}


def _checksum(case: Case) -> float:
    """A sum and not a digest, since the last digits of an input may differ between machines."""
    leaves = (
        leaf for leaf in jax.tree.leaves(case.for_reference()) if isinstance(leaf, np.ndarray | float | int)
    )
    arrays = (np.asarray(leaf).ravel() for leaf in leaves)
    sizes = (np.abs(array.astype(complex)) for array in arrays if array.dtype.kind in "biufc")
    return float(sum(np.log1p(size[np.isfinite(size)]).sum() for size in sizes))
