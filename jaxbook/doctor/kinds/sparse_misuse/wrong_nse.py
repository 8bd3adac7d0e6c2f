"""A sparse matrix whose `nse` is too small for its entries, or grows without bound."""

import math
import sys
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from ... import syntax
from ...report import Finding, finding
from ...sites import Place
from ...values import is_tracer
from ...variables import on_line
from ...watching.events import Detector, Step, Visit


class SparseMisuse(Detector):
    looks_for = "a wrong `nse`"
    listed = 12

    def started(self, *_: Any) -> None:
        self._found: dict[Place, Finding] = {}
        self._before: dict[Any, dict[str, Any]] = {}
        self._growth: dict[tuple[Place, str], list[int]] = defaultdict(list)

    def stepped(self, step: Step) -> None:
        if step.name in ("bcoo_fromdense", "bcsr_fromdense"):
            dense, batch = np.asarray(step.inputs[0]) != 0, step.params["n_batch"]
            blocks = dense.any(axis=tuple(range(dense.ndim - step.params["n_dense"], dense.ndim)))
            needed = int(blocks.sum(axis=tuple(range(batch, blocks.ndim))).max(initial=0))
        elif step.name == "bcoo_sum_duplicates" and np.ndim(step.inputs[1]) == 2:
            needed = _distinct(step.inputs[0], step.inputs[1], step.params["spinfo"].shape)
        else:
            return
        nse = step.params["nse"]
        if nse is not None and needed > nse:
            place = self.place(step.origin.site)
            where = syntax.quote_at(step.origin.site)
            message = (
                f"In {where}, `nse` is {nse} but the matrix has {needed} non-zero entries, so JAX dropped "
                f"the last {needed - nse}. `nse` fixes the length of the arrays that hold them, and is "
                "never checked."
            )
            fix = f"Give an `nse` of at least {needed}. Spare room is harmless."
            self._found.setdefault(place, finding("sparse-misuse", place, message, fix))

    def before_line(self, visit: Visit) -> None:
        if "jax.experimental.sparse" in sys.modules:
            self._before[visit.frame] = _matrices(visit)

    def after_line(self, visit: Visit) -> None:
        before = self._before.pop(visit.frame, {})
        largest = max((each.nse for each in before.values()), default=0)
        for name, matrix in _matrices(visit).items() if before else ():
            if matrix.nse <= largest:
                continue
            sizes = self._growth[visit.place, name]
            sizes += [largest] * (not sizes) + [matrix.nse]
            whole = math.prod(matrix.shape[matrix.n_batch :])
            known = matrix.indices.ndim == 2 and not is_tracer(matrix.indices)
            positions = len(np.unique(np.asarray(matrix.indices), axis=0)) if known else whole
            if len(sizes) > 3 and (matrix.nse > whole or matrix.nse >= 4 * positions):
                message = (
                    f"Each time this line runs, the `nse` of `{name}` grows: {', '.join(map(str, sizes))}. "
                    f"The whole matrix has {whole:,} entries. Sparse arithmetic keeps the entries of both "
                    "sides, and does not merge those at one position, since shapes cannot depend on values."
                )
                fix = (
                    "Merge them after each step with `.sum_duplicates(nse=n)`, where `n` bounds the real "
                    "entries."
                )
                self._found.setdefault(visit.place, finding("sparse-misuse", visit.place, message, fix))

    def findings(self, result: Any) -> Iterable[Finding]:
        return self._found.values()


def _matrices(visit: Visit) -> dict[str, Any]:
    kind = getattr(sys.modules["jax.experimental.sparse"], "BCOO", ())
    return {
        each.name: each.value for each in on_line(visit.frame, visit.line) if isinstance(each.value, kind)
    }


def _distinct(data: Any, indices: Any, shape: tuple[int, ...]) -> int:
    """How many positions are non-zero once duplicates are summed."""
    indices, data = np.asarray(indices), np.asarray(data)
    real = (indices < shape[: indices.shape[1]]).all(axis=1)
    positions, which = np.unique(indices[real], axis=0, return_inverse=True)
    sums = np.zeros((len(positions), *data.shape[1:]), data.dtype)
    np.add.at(sums, which.ravel(), data[real])
    return int(sums.any(axis=tuple(range(1, sums.ndim))).sum())
