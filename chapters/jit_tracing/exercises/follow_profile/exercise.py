from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Technique, Values, hard, require

from ..shared import as_float32, require_one_trace, spy


def _burn(km: Any, kg: Any) -> Any:
    return km * kg + km


def _run_diary(answer: Any, model: Any, kms: Any, kgs: Any) -> Any:
    profile = {"age": 40.0, "kg": float(kgs[0])}
    calories = answer(model, profile)
    require(callable(calories), "`follow_profile` must return a function, which takes `km`.")
    results = []
    for km, kg in zip(kms, kgs, strict=True):
        profile["kg"] = float(kg)
        results.append(calories(float(km)))
    return results[0] if results[0] is None else np.array(results)


def _diary_cases(rng: np.random.Generator) -> Iterator[Case]:
    model = Arg(_burn, _burn, "lambda km, kg: km * kg + km")
    yield (first := Case(model=model, km=as_float32([10, 10]), kg=as_float32([70, 60])))
    model = Arg(lambda km, kg: kg / km, lambda km, kg: kg / km, "lambda km, kg: kg / km")
    yield Case(
        model=model,
        km=as_float32(rng.integers(2, 20, 3) + np.array([0, 0.5, 0])),
        kg=as_float32([80.5, 64.25, 80.5]),
    )
    yield hard.vary(
        first,
        {"km": as_float32([3, 3, 0, 250, 3]), "kg": as_float32([70, 70.04, 70.04, 150, 0])},
        'Call i is made with `km[i]`, just after `profile["kg"]` is set to `kg[i]`. Here the weight changes '
        "only a little at first, and later each number is once 0. The model must get them all as they are.",
    )


def _profile_traces_once(answer: Any, _: np.random.Generator) -> None:
    model, runs = spy(_burn)
    _run_diary(answer, model, [5, 8, 5], [70, 70, 65])
    require_one_trace(
        "model",
        runs,
        "The calls were for 5 km and 8 km at 70 kg, and then 5 km at 65 kg.",
        "The types never changed. Does each call give `jit` a new function? Make it once.",
    )


def _keeps_profiles_apart(answer: Any, _: np.random.Generator) -> None:
    def make_model(rate: float) -> Any:
        return lambda km, kg: rate * km * kg

    walk, run = make_model(1), make_model(2)
    functions = [answer(model, {"kg": kg}) for model, kg in ((walk, 70.0), (run, 50.0), (walk, 60.0))]
    for _round in range(2):  # The profiles stay as they are, so a second call gives the same.
        results = [float(calories(2.0)) for calories in functions]
        require(
            np.allclose(results, [140, 200, 120]),
            "`follow_profile` was given the model `1 * km * kg` with 70 kg, then `2 * km * kg` with 50 kg, "
            "and then the first model with 60 kg. For 2 km, the three functions gave "
            f"{results[0]:g}, {results[1]:g} and {results[2]:g}, expected 140, 200 and 120.",
            advice="Each function needs its own model and profile, even if two models come from the same "
            "line of code. Is either kept in a global variable or a cache?",
        )


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        `model(km, kg)` estimates the calories that a run burns, and `profile` is a dict of numbers, whose
        keys stay the same. Return a function of `km` that gives `model(km, profile["kg"])`, with the weight
        that the profile holds *at the time of each call*. Both numbers are Python floats. The starter goes
        stale: repair it.
    """,
    hints=[
        'When does the starter read `profile["kg"]`? When should it?',
        "The dict must be read by Python code that runs on every call, so outside `jit`. The weight can "
        "then go in as an argument.",
        'Make `fast = jax.jit(model)`, and return a plain function that calls `fast(km, profile["kg"])`.',
    ],
    values=[
        Values(
            _diary_cases,
            lambda model, km, kg: model(km, kg),
            call=_run_diary,
            shown="follow_profile(model, profile)",
            jit=False,
            think='Call i is made with `km[i]`, just after `profile["kg"]` is set to `kg[i]`. It should '
            "give `model(km[i], kg[i])`.",
            mistakes=[
                Mistake(
                    lambda model, km, kg: model(km, kg[0]),
                    'Before call i, `profile["kg"]` was set to `kg[i]`, but every call used the first '
                    "weight. Is the dict read on each call, by code that is outside `jit`?",
                ),
                Mistake(
                    lambda model, km, kg: model(kg, km),
                    "That is `model(kg, km)`. `model` takes `km` first, and then `kg`.",
                ),
            ],
        )
    ],
    techniques=[
        Technique("`model` runs only under `jit`, and one trace serves every call.", _profile_traces_once),
        Technique("Two functions that it returns do not affect each other.", _keeps_profiles_apart),
    ],
)
