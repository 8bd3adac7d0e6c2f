from typing import Any

import numpy as np

from jaxbook.chapters.random_keys._statistics import ADVICE, RULE, Draw, Experiment, law, require_draws
from jaxbook.checking import Exercise, Raised, Technique


def _judge_arrivals(answer: Any, rng: np.random.Generator) -> None:
    trial = Experiment(
        "late_arrivals", lambda key, scheduled, mean_delay: answer(key, scheduled, mean_delay), rng
    )
    for count in (3, 1, 8):
        scheduled = 10.0 * np.arange(1, count + 1)
        trial.require_shapes(scheduled, scheduled=scheduled, mean_delay=5.0)
    tiny, huge = 2.0**-30, 2.0**20
    for scheduled, mean in [
        (np.array([10.0, 20.0, 45.0]), 5.0),
        (np.array([30.0, 0.0, 30.0]), 0.5),
        (np.array([-2.5, 1.0, -4.0]) * tiny, 3 * tiny),
        (np.array([-2.5, 1.0, -4.0]) * huge, 3 * huge),
    ]:
        sample = trial.run(scheduled=scheduled, mean_delay=mean)
        draws = []
        for i, time in enumerate(scheduled):
            mistakes = [
                (law("expon"), "These delays have mean 1. Do you scale them by `mean_delay`?"),
                (
                    law("expon", scale=1 / mean),
                    "These delays have mean 1 / `mean_delay`. Do you divide by it? It is a mean, not a rate.",
                ),
                (law("expon", -time, mean), "These are the delays alone. Do you add them to `scheduled`?"),
            ]
            delays = sample.results[:, i] - time
            draws.append(Draw(f"the delay of train {i}", delays, law("expon", scale=mean), mistakes))
        require_draws(
            sample,
            draws,
            "Each arrival is its scheduled time plus an exponential delay with mean `mean_delay`.",
            lambda i, j: (
                "Each train needs a draw of its own. Do these two share one? With no `shape`, a sampler "
                "returns one number, and with the same key it returns that number again."
            ),
        )


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Trains are due at the times `scheduled`, of shape (n,). Each is late by its own independent
        exponential delay, whose mean is `mean_delay`, a positive number. Return the arrival times. The
        starter takes a key, but does not use it. Repair it.
    """,
    hints=[
        "Where does the starter's randomness come from? When does that line run under `jit`?",
        "`jax.random.exponential` takes a key and a shape, and its draws have mean 1.",
        "Replace the first line by `delays = jax.random.exponential(key, scheduled.shape)`.",
    ],
    techniques=[Technique(RULE, _judge_arrivals)],
    advice={
        **ADVICE,
        Raised.matching(
            "Tuple must have size|Shapes must be|unexpected keyword argument '(scale|size)'"
        ): "A sampler takes a key and then a shape, such as `scheduled.shape`. Unlike NumPy's, it takes no "
        "scale and no `size`. The draws of `jax.random.exponential` have mean 1, so multiply them.",
    },
)
