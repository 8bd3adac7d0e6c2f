import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from jaxbook.chapters.random_keys._statistics import (
    ADVICE,
    RULE,
    Draw,
    Experiment,
    Sample,
    law,
    require_draws,
)
from jaxbook.checking import Exercise, Raised, Technique, ints, no_loop, require

from ..shared import REUSED, with_key

_FEW_SERVICES = [(7, 1), (7, 2), (2, 7), (7, 1)]
# Pairs that coincide if the two numbers are added, multiplied, packed into one or rounded to float32.
_MANY_SERVICES = [
    *[(2, 7), (1, 1), (7, 1), (2, 2), (1, 7), (1, 0), (0, 1), (0, 0)],
    *[(0, base) for base in (7, 10, 100, 365, 366, 1000, 1024, 10**4, 2**16, 10**6, 10**9 - 1, 10**9)],
    *[(base, 0) for base in (100, 1000, 2**16, 10**6, 10**9 - 1, 10**9)],
]


def _suspects(trial: Experiment, rng: np.random.Generator) -> list[tuple[int, int]]:
    """Services that seem to share a key. However 400,000 are packed into 32 bits, about 19 pairs do."""
    trains, days = rng.integers(10**9, size=(2, 100_000, len(_FEW_SERVICES)))
    if math.prod(trial.largest(trains=trains[0], days=days[0])) > 100:  # Too slow to run so often.
        return []
    delays = trial.explore(trains=trains, days=days).reshape(-1, 2)
    order = np.lexsort(delays.T)
    ties = np.flatnonzero((np.diff(delays[order], axis=0) == 0).all(axis=1))
    # Two ties, since about one search in a thousand also finds a tie between different keys.
    return [(int(trains.flat[i]), int(days.flat[i])) for tie in ties[:2] for i in order[tie : tie + 2]]


def _two_services(sample: Sample, pairs: list[tuple[int, int]], i: int, j: int) -> Sample:
    two = [list(dict.fromkeys(pairs))[at] for at in (i, j)]
    inputs = {"trains": str([train for train, _ in two]), "days": str([day for _, day in two])}
    return replace(sample, inputs=inputs, results=sample.results[:, [pairs.index(pair) for pair in two]])


def _judge_services(answer: Any, rng: np.random.Generator) -> None:
    trial = Experiment("service_delays", lambda key, trains, days: answer(key, trains, days), rng)
    seen: dict[tuple[int, int], tuple[np.ndarray, str]] = {}
    for listed in (_FEW_SERVICES, _MANY_SERVICES):
        pairs = listed + _suspects(trial, rng) if seen else listed
        inputs = dict(zip(("trains", "days"), np.array(pairs).T, strict=True))
        trial.require_shapes(np.zeros(len(pairs)), **inputs)
        shape = trial.largest(**inputs)
        require(
            math.prod(shape) < 2000,
            f"For {len(pairs)} services, `service_delays` builds an array of shape {shape}.",
            advice="Is that a table to look the services up in? No table can hold every train on every day. "
            "Make keys only for the services listed.",
        )
        sample = trial.run(**inputs)
        draws = {}
        for position, (train, day) in enumerate(pairs):
            delays = sample.results[:, position]
            place = f"at position {position} of {len(pairs)}"
            before, earlier = seen.setdefault((train, day), (delays, place))
            same = np.isclose(delays, before, atol=1e-4, equal_nan=True)
            row = int(same.argmin())
            sample.require_all(
                same,
                f"gave train {train} on day {day} two delays for one key: {before[row]:.4g} {earlier}, "
                f"and {delays[row]:.4g} {place}.",
                "Derive each service's key from its train and its day alone. Does its position count, or the "
                "rest of the list? `split` and `shape` hand out randomness by position.",
            )
            unscaled = (law("expon"), "These delays have mean 1. Do you scale them by 5?")
            draws[train, day] = Draw(f"train {train} on day {day}", delays, law("expon", scale=5), [unscaled])
        require_draws(
            sample,
            list(draws.values()),
            "Each service's delay is one exponential draw with mean 5.",
            lambda i, j: (
                f"{REUSED} Do these two services reach the same key? Both numbers must count in full. "
                "If you combine them, note that `fold_in` keeps 32 bits, which is too few to pack every pair "
                "into one number."
            ),
            narrow=partial(_two_services, sample, pairs),
        )
    trial.require_shapes(np.zeros(1), trains=np.array([7]), days=np.array([1]))


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        A *service* is one train on one day. `trains` and `days`, both of shape (n,), list n services
        by whole numbers from 0 to a billion. Return their delays, which are exponential with mean 5.
        For a given key, a service always has the same delay, wherever it comes in the list and
        whatever else is listed. Different services are independent.
    """,
    hints=[
        "Write it for one service. What may its key depend on, and what must it not?",
        "`fold_in` takes one number, and `train + day` confuses (1, 2) with (2, 1). But it returns a key.",
        "Use `fold_in(fold_in(key, train), day)` for one service, and `vmap` over the trains and days.",
    ],
    techniques=[
        Technique(
            f"{RULE} For 30 services or fewer, it builds no array of 2,000 entries or more.", _judge_services
        ),
        no_loop("services", lambda n: [ints(n), ints(n)], call=with_key),
    ],
    advice={
        **ADVICE,
        Raised.matching(
            "fold_in accepts a scalar"
        ): "`fold_in` takes one number. Write it for one service, and `vmap` that.",
    },
)
