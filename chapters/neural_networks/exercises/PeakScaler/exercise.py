from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from flax import nnx

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, hard, require

from ..shared import KEEP_THE_BOX, Arrays, arrays_of, require_shapes

_CALLS = ("first", "after_eval", "after_train")


def _drawn(rng: np.random.Generator, *shape: int) -> Case:
    first, second, third = (size * rng.normal(size=shape) for size in (2, 9, 3))
    return Case(first=first, after_eval=second, after_train=third)


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (
        small := Case(
            first=np.array([[2.0, 0.5], [-4.0, 0.25], [1.0, -0.5]]),
            after_eval=np.array([[8.0, 3.0], [2.0, -6.0], [1.0, 1.0]]),
            after_train=np.array([[1.0, 2.0], [2.0, 1.0], [3.0, -0.5]]),
        )
    )
    yield _drawn(rng, 2, 3, 4, 5)
    yield _drawn(rng, 1, 3)
    yield from hard.zeros(small, *_CALLS)
    yield from hard.negatives(small, *_CALLS)
    yield from hard.scales(small, *_CALLS, power=0, factors=[2.0**20])


def _scaled(
    *batches: np.ndarray,
    learns: tuple[bool, ...] = (True, False, True),
    size: Callable[..., Any] = np.abs,
    remembers: bool = True,
    lags: bool = False,
) -> Arrays:
    results, peak = {}, np.ones(batches[0].shape[-1])
    for name, batch, is_training in zip(_CALLS, batches, learns, strict=True):
        old = peak
        if is_training:
            peak = np.vstack(
                [peak if remembers else np.ones_like(peak), size(batch).reshape(-1, len(peak))]
            ).max(axis=0)
        results[name] = {"result": batch / (old if lags else peak), "peak": peak}
    return results


def _run(answer: Any, *batches: Any) -> Arrays:
    channels = batches[0].shape[-1]
    layer = answer(channels)
    require(
        isinstance(layer, nnx.Module), "A `PeakScaler` is not a module.", advice="Inherit from `nnx.Module`."
    )
    model, results = nnx.Sequential(layer), {}

    def peak(when: str, advice: str) -> Any:
        stats = arrays_of(layer, nnx.BatchStat)
        require_shapes(f"The layer's `BatchStat`s {when}", stats, {"peak": np.zeros(channels)}, advice)
        return stats["peak"]

    peak(
        "at the start",
        "Put one 1 for each channel in an `nnx.BatchStat`. A `Param` would be trained by the optimiser.",
    )
    for name, switch, batch in zip(_CALLS, (lambda: None, model.eval, model.train), batches, strict=True):
        switch()
        results[name] = {
            "result": layer(batch),
            "peak": peak("after a call", f"Write to `self.peak[...]`. {KEEP_THE_BOX}"),
        }
    return results


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Write a layer with state, `PeakScaler(channels)`. Its one variable, `peak`, is an `nnx.BatchStat` of
        shape (channels,) that starts at 1. The input `x` has one or more axes before its last, which holds
        the channels. In training mode, a call first raises each channel's `peak` to the largest absolute
        value in that channel of `x`, if that is larger. In evaluation mode, `peak` stays as it is. In both,
        the call returns `x / peak`. A new layer is in training mode.
    """,
    hints=[
        "What do `eval()` and `train()` do to the modules inside a model?",
        "Give the layer an attribute `use_running_average = False`, and test it with `if`. Reduce over every "
        "axis but the last.",
        "In training mode, set `self.peak[...]` to the `jnp.maximum` of itself and "
        "`jnp.abs(x).reshape(-1, x.shape[-1]).max(axis=0)`.",
    ],
    values=[
        Values(
            _cases,
            _scaled,
            call=_run,
            shown="calls",
            rule="The layer is put inside another module. It is called once, again after that module's "
            "`eval()`, and again after its `train()`.",
            think="Each channel has its own peak, over all the other axes. It can only rise, "
            "and only in training mode.",
            mistakes=[
                Mistake(
                    partial(_scaled, learns=(True, True, True)),
                    "The peak rose in evaluation mode too. The outer module's `eval()` calls no method of "
                    "yours. It only sets the attributes `use_running_average` and "
                    "`deterministic`, where they exist.",
                ),
                Mistake(
                    partial(_scaled, learns=(False, False, True)),
                    "The new layer was in evaluation mode. Its attribute should start as `False`.",
                ),
                Mistake(
                    partial(_scaled, learns=(False, False, False)),
                    "The peak never changed. Do you store the new one in `self.peak[...]`?",
                ),
                Mistake(
                    partial(_scaled, size=np.positive),
                    "A negative entry can set the peak too. Take absolute values.",
                ),
                Mistake(
                    partial(_scaled, remembers=False),
                    "The peak fell. Compare each batch with the peak so far.",
                ),
                Mistake(
                    partial(_scaled, lags=True), "That is `x` divided by the old peak. Update the peak first."
                ),
            ],
        )
    ],
    advice={
        Raised.matching("(?i)broadcast"): "Two shapes do not fit. `peak` has one entry for each channel, "
        "however many axes `x` has, so take the maximum over every axis of `x` but the last."
    },
)
