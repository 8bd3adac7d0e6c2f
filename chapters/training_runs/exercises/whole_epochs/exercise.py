import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import grain
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Technique, Values, require


class _Source:
    """Numbers that count how often they are read."""

    def __init__(self, values: Any) -> None:
        self.values, self.reads = np.asarray(values), 0

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: int) -> Any:
        self.reads += 1
        return self.values[index]


def _read(dataset: Any) -> list[np.ndarray]:
    """Its batches, with a limit in case it never ends."""
    if isinstance(dataset, grain.MapDataset):
        return [np.atleast_1d(dataset[i]) for i in range(min(len(dataset), 600))]
    return [np.atleast_1d(batch) for batch in itertools.islice(dataset, 600)]


def _summarise(answer: Any, source: Any, batch_size: int, epochs: int, seed: int) -> dict[str, Any]:
    batches = _read(answer(_Source(source), batch_size, epochs, seed))
    examples = np.concatenate([np.zeros(0, int), *(batch.ravel() for batch in batches)])
    each_epoch = np.split(examples, range(len(source), len(examples), len(source)))
    return {
        "batch sizes": np.array([len(batch) for batch in batches]),
        "examples, sorted within each epoch": np.concatenate([np.sort(epoch) for epoch in each_epoch]),
    }


def _cut(count: int, size: int) -> list[int]:
    return [min(size, count - start) for start in range(0, count, size)]


def _summary(source: np.ndarray, sizes: Sequence[int], epochs: int) -> dict[str, Any]:
    return {
        "batch sizes": np.array(sizes),
        "examples, sorted within each epoch": np.tile(np.sort(source), epochs),
    }


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(source=np.arange(5), batch_size=2, epochs=2, seed=0)
    yield Case(source=rng.integers(-99, 99, size=12), batch_size=4, epochs=3, seed=int(rng.integers(1000)))
    yield Case(source=rng.integers(100, size=3), batch_size=8, epochs=1, seed=1)
    yield Case(source=rng.integers(100, size=1), batch_size=1, epochs=4, seed=2)


def _is_shuffled(answer: Any, rng: np.random.Generator) -> None:
    def batches(seed: int) -> list[tuple[int, ...]]:
        return [tuple(batch) for batch in _read(answer(_Source(np.arange(90)), 30, 3, seed))]

    for seed in (0, int(rng.integers(1, 10**6))):
        first = batches(seed)
        require(
            first == batches(seed),
            f"Two calls with the seed {seed} gave different batches.",
            advice="All the randomness must come from `seed`, or the run cannot be repeated.",
        )
        require(
            first != batches(seed + 10),
            "Two different seeds gave the same batches.",
            advice="Shuffle the examples, and pass `seed` on to the shuffle.",
        )
        require(
            len({frozenset(batch) for batch in first}) == len(first),
            "The same 30 examples, out of 90, made up a batch in more than one epoch.",
            advice="Each epoch needs a new order of single examples. Use Grain's `shuffle`, before `batch`.",
        )


def _is_lazy(answer: Any, _: np.random.Generator) -> None:
    source = _Source(np.arange(90))
    dataset = answer(source, 4, 2, 0)
    require(
        isinstance(dataset, grain.MapDataset),
        f"`whole_epochs` returned a {type(dataset).__name__}, expected a `grain.MapDataset`.",
        advice="Return the pipeline itself, without making a list or an iterator of it.",
    )
    dataset[30]
    require(
        source.reads <= 4,
        f"To make one batch of 4, your pipeline read {source.reads} examples.",
        advice="A source may be too large for memory. Pass it to Grain as it is, without copying it.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        To report on a model after each epoch, you want no batch to cross from one epoch into the next.
        `source` has a length of at least 1, and `source[i]` is a number. Return a `grain.MapDataset` of
        batches that goes through it `epochs` times. Each epoch has every example once, in batches of
        `batch_size`, and ends with a shorter batch if some are left over.
    """,
    hints=[
        "In the lesson's pipeline, why did a batch cross into the next epoch?",
        "`batch` cuts up whatever comes before it. What should that be: one epoch, or all of them?",
        "Start from `grain.MapDataset.source(source)`. Shuffle, then batch, and repeat last.",
    ],
    values=[
        Values(
            _cases,
            lambda source, batch_size, epochs, seed: _summary(
                source, _cut(len(source), batch_size) * epochs, epochs
            ),
            call=_summarise,
            shown="summary(whole_epochs(...))",
            jit=False,
            think="There must be `epochs` epochs, each with every example once, and with any short batch at "
            "its end. Check the order of `shuffle`, `batch` and `repeat`.",
            mistakes=[
                Mistake(
                    lambda source, batch_size, epochs, seed: _summary(
                        source, _cut(len(source) * epochs, batch_size), epochs
                    ),
                    "Your batches run on from one epoch into the next. Does `batch` see one epoch, or all?",
                ),
                Mistake(
                    lambda source, batch_size, epochs, seed: _summary(
                        source, _cut(len(source), batch_size), 1
                    ),
                    "That is only one epoch. Repeat it `epochs` times.",
                ),
            ],
        )
    ],
    techniques=[
        Technique("Each epoch shuffles the examples anew, in an order that `seed` decides.", _is_shuffled),
        Technique("It reads an example only when a batch that holds it is asked for.", _is_lazy),
    ],
)
