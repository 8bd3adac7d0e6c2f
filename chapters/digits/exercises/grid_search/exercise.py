import itertools
from collections.abc import Callable, Iterator
from typing import Any

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Values, describe, floats, hard, no_loop


def _tilted_bowl(settings: dict[str, Any]) -> Any:
    values = [settings[name] for name in sorted(settings)]
    return (sum(values) - 4) ** 2 + sum((value - 1) ** 2 / (2 + i) for i, value in enumerate(values))


_ONE_SETTING = "`score` takes one number for each setting, but was given an array."


def _scorer(xp: Any) -> Callable[[dict[str, Any]], Any]:
    def score(settings: dict[str, Any]) -> Any:
        if any(np.ndim(value) for value in settings.values()):
            raise ValueError(_ONE_SETTING)
        return xp.where(settings["rate"] > 8, np.nan, _tilted_bowl(settings) - 1)

    return score


_SCORE = Arg(_scorer(jnp), _scorer(np), "a bowl-shaped function of the settings, and NaN where rate > 8")


def _floats(**options: Any) -> dict[str, np.ndarray]:
    return {name: np.array(values, float) for name, values in options.items()}


def _search_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(score=_SCORE, options=_floats(noise=[0, 1.5], rate=[2, 0.5, 6])))
    diverging = "Some runs diverge here, and must not win. What does your way of choosing do with a NaN?"
    yield Case(score=_SCORE, options=_floats(rate=[9, 1, 3, 12]), think=diverging)
    # The shifts are too small to change the winner, so no seed brings a tie.
    grid = _floats(decay=[1.3, 5], noise=[1.3, -3], rate=[-4, 1.3], width=[0.1])
    drawn = {name: rng.permutation(v) + rng.uniform(-0.1, 0.1, len(v)) for name, v in grid.items()}
    drawn["spin"] = np.append(rng.uniform(4, 9, 256), 0.3)  # The best comes last.
    yield Case(score=_SCORE, options=drawn)
    for think, options in {
        "Here the best value of each setting depends on the other's.": _floats(
            noise=[4, 0], rate=[0, 4, 7.5]
        ),
        "Here more than one loss is negative.": _floats(noise=[1.5, 1.75], rate=[2.25, 2, 1.875]),
        "Here only the runs with the last rate do not diverge.": _floats(noise=[1.5, 1.5], rate=[9, 10, 2]),
        f"The losses are very large. {diverging}": _floats(noise=[-3e5, -2e5], rate=[9, -4e5, -1e5]),
    }.items():
        yield hard.vary(first, {"options": options}, think)
    # A `Case` sorts the keys of a plain dict.
    unsorted = _floats(rate=[6, 2, 0.5], noise=[1.5, 0])
    yield hard.vary(
        first,
        {
            "options": Arg(
                {name: jnp.asarray(v) for name, v in unsorted.items()}, unsorted, describe(unsorted)
            )
        },
        "Here the keys of `options` are not in alphabetical order. The functions of `jax.tree` sort them.",
    )


def _best_settings(score: Any, options: dict[str, np.ndarray], pick: Any = np.nanargmin) -> dict[str, Any]:
    grid = [dict(zip(options, values, strict=True)) for values in itertools.product(*options.values())]
    return grid[pick([score(settings) for settings in grid])]


def _best_positions(score: Any, options: dict[str, np.ndarray]) -> dict[str, Any]:
    return {name: list(options[name]).index(best) for name, best in _best_settings(score, options).items()}


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        Write a sweep for any number of hyperparameters. `options` is a dict with at least one entry, such
        as `{"noise": noises, "rate": rates}`, of float vectors whose lengths may differ.
        `score(settings)` takes a dict with the same keys and one number for each, and returns one loss.
        Try every combination, and return the `settings` with the lowest loss. There are no ties. A run
        that diverges scores NaN and must not win, and at least one does not diverge. The other losses are
        finite. You may loop over the keys.
    """,
    hints=[
        "`vmap` can map a dict whose leaves all have one length. Could such a dict list every combination?",
        "`jnp.meshgrid(*options.values())` gives one array for each setting. Flatten them, and entry i of "
        "each is combination i.",
        "Put the flat arrays in a dict, `grid`. Take `jnp.nanargmin` of `jax.vmap(score)(grid)`, and index "
        "each of `grid`'s arrays with it.",
    ],
    values=[
        Values(
            _search_cases,
            _best_settings,
            think="Score every combination of one value from each vector, and return the best one as a dict.",
            mistakes=[
                Mistake(
                    lambda score, options: _best_settings(score, options, np.nanargmax),
                    "These are the worst settings. The score is a loss, so lower is better.",
                ),
                Mistake(_best_positions, "These are the positions of the best values. Return the values."),
            ],
        )
    ],
    advice={
        Raised.matching(
            "inconsistent sizes"
        ): "One `vmap` walks along all the arrays that it maps together, as `zip` does, so they need one "
        "length. List every combination first, or nest one `vmap` for each key.",
        Raised.matching(_ONE_SETTING): "`score` trains one model, and cannot broadcast. Map it with `vmap`.",
    },
    techniques=[
        no_loop(
            "values of any setting",
            lambda n: [{"noise": floats(n), "rate": floats(n // 4 + 2)}],
            call=lambda answer, options: answer(_tilted_bowl, options),
            think="Let `vmap` go over the combinations.",
        )
    ],
)
