import math
from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, hard

_SETTINGS = ["peak", "examples", "batch_size", "warmup_epochs", "epochs"]


def _rates(ts: np.ndarray, peak: float, warmup: int, total: int, end: float = 0.1) -> np.ndarray:
    def rate(t: int) -> float:
        if t < warmup:
            return t / warmup
        done = min(1, (t - warmup) / max(total - warmup, 1))
        return end + (1 - end) * (1 + math.cos(math.pi * done)) / 2

    return peak * np.array([rate(t) for t in ts])


def _reference(steps_in: Any = math.ceil, again: int = 0, end: float = 0.1) -> Any:
    """The right rates, unless an argument changes how they are counted."""

    def rates(peak: float, examples: int, size: int, warmup: int, epochs: int, ts: np.ndarray) -> np.ndarray:
        steps = steps_in(examples / size)
        return _rates(ts, peak, warmup * steps, (epochs + again * warmup) * steps, end)

    return rates


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(peak=1.0, examples=20, batch_size=10, warmup_epochs=2, epochs=5, ts=np.arange(12))
    ts = np.sort(rng.choice(40, size=12, replace=False))
    yield (
        drawn := Case(peak=rng.uniform(0.5, 2), examples=33, batch_size=8, warmup_epochs=3, epochs=7, ts=ts)
    )
    yield hard.vary(drawn, {"peak": 3e-6}, "Here the peak is small.", scale=3e-6)
    yield Case(
        peak=0.5,
        examples=3,
        batch_size=8,
        warmup_epochs=1,
        epochs=4,
        ts=np.arange(12),
        think="Here the data fills less than one batch, so an epoch is one step.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Return a schedule: a function from t, the number of updates so far, to the learning rate. The rate
        rises in a straight line from 0 to `peak` over the first `warmup_epochs` epochs. It then follows the
        lesson's cosine down to a tenth of `peak`, which it reaches when all `epochs` epochs are over, and
        stays there.

        An epoch has `examples` examples, in batches of `batch_size`, and a short last batch is a step too.
        `peak` is positive, and the rest are Python integers of at least 1, with `warmup_epochs < epochs`. The
        check calls your schedule on each t in `ts`, with t traced.
    """,
    hints=[
        "How many updates does one epoch make, if 33 examples come in batches of 8?",
        "Round `examples / batch_size` up, and turn both numbers of epochs into numbers of steps.",
        "Use `optax.warmup_cosine_decay_schedule`. Its `decay_steps` includes the warm-up, and its "
        "`end_value` is a rate, not a share of the peak.",
    ],
    values=[
        Values(
            _cases,
            _reference(),
            call=lambda answer, *args: jax.vmap(answer(*args[:-1]))(args[-1]),
            shown="vmap(schedule_in_epochs(...))(ts)",
            static=_SETTINGS,
            think="The rate is 0 at t = 0, `peak` when the warm-up ends, and `peak / 10` when the run ends.",
            mistakes=[
                Mistake(_reference(lambda _: 1), "Your schedule counts epochs, but t counts updates."),
                Mistake(_reference(math.floor), "You left out the short last batch, which is a step too."),
                Mistake(
                    _reference(lambda steps: math.floor(steps) + 1),
                    "You count one step too many when the batch size divides the number of examples.",
                ),
                Mistake(
                    _reference(again=-1),
                    "Your decay ends too early, by the length of the warm-up. In Optax's schedule with a "
                    "warm-up, `decay_steps` includes the warm-up.",
                ),
                Mistake(
                    _reference(again=1),
                    "Your decay ends too late, by the length of the warm-up. `epochs` includes the warm-up.",
                ),
                Mistake(_reference(end=0), "Your rate decays to 0. It should end at a tenth of the peak."),
            ],
        )
    ],
    advice={
        Raised.matching("TracerBoolConversionError"): "The optimiser calls the schedule under `jit`, so t is "
        "traced. Choose between the warm-up and the decay with `jnp.where`, or use one of Optax's schedules."
    },
)
