import math
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.chapters.random_keys._statistics import ADVICE, RULE, Draw, Experiment, law, require_draws
from jaxbook.checking import Exercise, Technique, WrongShape, constant_size, floats, require


def _outcome(key: jax.Array, plan: Any, unit: Any = 1.0) -> Any:
    z = jax.random.normal(key, (2,))
    return unit * (10 * z[0] + plan * (1 + z[1]))


def _comparison_draws(gaps: Any, errors: Any, plans: Any, unit: float, j: int, n: int) -> list[Draw]:
    """Paired differences of `_outcome` are normal, so their mean is normal and their spread follows chi."""
    change = unit * (plans[j] - plans[0])
    unpaired = unit * math.sqrt((200 + plans[j] ** 2 + plans[0] ** 2) / n)
    one, mean = abs(change), abs(change) / math.sqrt(n)
    wrong_gaps = [
        (
            law("norm", change, unpaired),
            "This is right on average, but as noisy as if each plan has keys of its own. Does trial i get "
            "the same key under every plan?",
        ),
        (
            law("norm", change, one),
            "This is as noisy as a single trial. Plans share keys, but does each of the n trials get a "
            "different one?",
        ),
        (law("norm", -change, mean), "The sign is reversed. Do you subtract the outcome of `plans[0]`?"),
    ]
    wrong_errors = [
        (
            law("chi", n - 1, scale=one / n),
            "This is too small by a factor of √((n − 1) / n). What does your standard deviation divide by? "
            "`std` divides by n unless you pass `ddof=1`.",
        ),
        (
            law("chi", n - 1, scale=one / math.sqrt(n - 1)),
            "That is the spread of one difference. Divide by √n to get the spread of their mean.",
        ),
    ]
    return [
        Draw(f"`gaps[{j}]`", gaps[:, j], law("norm", change, mean), wrong_gaps),
        Draw(f"`errors[{j}]`", errors[:, j], law("chi", n - 1, scale=mean / math.sqrt(n - 1)), wrong_errors),
    ]


def _judge_plans(answer: Any, rng: np.random.Generator) -> None:
    shown = "unit * (10 * z[0] + plan * (1 + z[1])), where z = jax.random.normal(key, (2,))"
    definition = (
        "Subtract within each trial first. `gaps` is the mean of those n differences, and `errors` is their "
        "standard deviation, with `ddof=1`, divided by √n."
    )
    first, n = np.array([2.0, 5.0, 1.0]), 5
    trial = Experiment(
        "compare_plans",
        lambda key, plans, unit: answer(partial(_outcome, unit=unit), key, plans, n),
        rng,
        simulate=shown,
        n=str(n),
    )
    for some in (first, first[:1]):
        trial.require_shapes((some, some), plans=some, unit=1.0)
    for plans, unit in [(first, 1.0), (np.array([-0.75, -5.25, 0.75]), 2.0**-20)]:
        sample = trial.run(plans=plans, unit=unit)
        gaps, errors = sample.results
        for j in (1, 2):
            require_draws(sample, _comparison_draws(gaps, errors, plans, unit, j, n), definition)
        zero = (abs(gaps[:, 0]) < 1e-3 * unit) & (abs(errors[:, 0]) < 1e-3 * unit)
        sample.require_all(zero, "found that `plans[0]` differs from itself, expected 0 in both.", definition)
        sample.require_all(
            abs(gaps[:, 1] + 3 * gaps[:, 2]) < 1e-3 * unit,
            "did not try every plan on the same keys. If it had, `gaps[1]` would be −3 × `gaps[2]` here.",
            "Split the key once, into n, and use those keys for all the plans.",
        )


def _judge_many_trials(answer: Any, rng: np.random.Generator) -> None:
    """A trial has two outcomes here, so the gap says how many had each, and that fixes the error exactly."""
    n, shown = 257, "lambda key, plan: plan * (200 + jax.random.bernoulli(key))"

    def simulate(key: jax.Array, plan: Any) -> Any:
        return plan * (200 + jax.random.bernoulli(key))

    def call(key: jax.Array, plans: Any) -> jax.Array:
        return jnp.stack(answer(simulate, key, plans, n))

    trial = Experiment("compare_plans", call, rng, simulate=shown, n=str(n))
    for gap, error in trial.explore(plans=np.array([[0.0, 1.0]]))[0, :, 1].T:
        subject = f"With `simulate = {shown}`, the plans 0 and 1, and n = {n}, `compare_plans` returned"
        share = float(gap) - 200
        require(
            abs(n * share - round(n * share)) < 0.2 and 0 < share < 1,
            f"{subject} a gap of {gap:.7g}. That is not the mean of {n} independent draws of 200 or 201.",
            advice="Does each of the n trials count exactly once, whatever n is?",
        )
        expected = math.sqrt(share * (1 - share) / (n - 1))
        require(
            math.isclose(error, expected, rel_tol=1e-3),
            f"{subject} a gap of {gap:.7g} and an error of {error:.5g}. For draws of 200 or 201 with that "
            f"mean, the error is {expected:.5g}.",
            advice="It is the standard deviation of the same n differences, with `ddof=1`, divided by √n. "
            "These are large and close together, so subtract their mean before you square them.",
        )


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        `simulate(key, plan)` returns one random float for one key and one number. Try all `plans`, of
        shape (m,), on the *same* `n` independent keys, where n ≥ 2. Return `(gaps, errors)`, each of shape
        (m,). `gaps[j]` estimates how much larger the mean outcome is under `plans[j]` than under
        `plans[0]`. `errors[j]` is the standard error of `gaps[j]`, with `ddof=1` in the standard deviation.
    """,
    hints=[
        "Picture the (n, m) table of outcomes. Along which axis is a key shared, and along which is it not?",
        "The columns are not independent, so you cannot combine their standard errors. The rows are. Which "
        "number from each row is `gaps[j]` the mean of?",
        "Map `simulate` over the plans with the key shared, and that over n keys. Subtract column 0 from "
        "every column, and take each column's mean, and its `std(ddof=1)` over √n.",
    ],
    techniques=[
        Technique(f"`n` is static. {RULE}", _judge_plans),
        constant_size(
            "trials",
            lambda n: [floats(n)],
            call=lambda answer, trials: answer(_outcome, jax.random.key(0), jnp.ones(3), len(trials)),
            think="Map over an array of n keys.",
        ),
        Technique("It is also tried with a few hundred trials.", _judge_many_trials),
    ],
    advice={**ADVICE, WrongShape: "Both results have one entry for each plan, `plans[0]` included."},
)
